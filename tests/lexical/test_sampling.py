import gzip
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import parejas
from parejas import InputError
from parejas.evaluation.problems import Problems
from parejas.lexical import ppdb
from parejas.lexical.relations import part_of_speech
from tests.support import ROOT, command

WORDS = st.sampled_from([*"abcdef", "a b", "c d", "e f g"])
PAIRS = st.lists(st.tuples(WORDS, WORDS).filter(lambda pair: pair[0] != pair[1]), min_size=1)


def pack(path, pairs):
    text = "".join(f"[NN] ||| {one} ||| {two} ||| Lexical=1 ||| 0-0\n" for one, two in pairs)
    path.write_bytes(gzip.compress(text.encode()) if path.suffix == ".gz" else text.encode())
    return path


@settings(max_examples=30)
@given(st.lists(PAIRS, min_size=3, max_size=3), st.integers(1, 8), st.integers(0, 9))
def test_a_pair_counts_once_in_its_smallest_size(tmp_path_factory, additions, quota, seed):
    folder, packs, smallest, held = tmp_path_factory.mktemp("packs"), [], {}, []
    for size, pairs in zip(("s", "l", "xxxl"), additions, strict=True):
        smallest = dict.fromkeys(map(frozenset, pairs), size) | smallest
        packs.insert(0, pack(folder / f"ppdb-2.0-{size}-all.gz", held := pairs + held))
    drawn = parejas.lexical_sample(packs, quotas=[quota] * 3, seed=seed).items.to_pylist()
    keys = [frozenset((item["phrase1"], item["phrase2"])) for item in drawn]
    assert len(set(keys)) == len(keys)
    assert [item["size"] for item in drawn] == [smallest[key] for key in keys]
    for spaces, name in enumerate(("lexical", "one-to-many", "phrasal")):
        stock = Counter(s for key, s in smallest.items() if sum(" " in p for p in key) == spaces)
        taken = Counter(item["size"] for item in drawn if item["type"] == name)
        assert taken.total() == min(quota, stock.total())
        assert all(taken[s] >= min(stock[s], max(taken.values(), default=0) - 1) for s in stock)


def test_the_draw_is_even_over_a_pack_and_follows_the_seed_alone(tmp_path):
    pairs = [(f"año{n}", f"día{n}") for n in range(50_000)]

    def drawn(name, pairs, seed):
        items = parejas.lexical_sample(
            pack(tmp_path / name, pairs), quotas=[500, 0, 0], seed=seed
        ).items
        return [int(word[3:]) for word in items["phrase1"].to_pylist()]

    first = drawn("a.gz", pairs, 0)
    assert min(Counter(n // 10_000 for n in first).values()) > 70
    assert first == drawn("b.txt", pairs[::-1], 0) != drawn("c.txt", pairs, 1)


def test_real_packs_are_read_and_what_is_skipped_is_counted(data):
    folder = data / "lexical" / "ppdb"
    second = parejas.lexical_sample(
        [folder / "ppdb-2.0-excerpt.txt", folder / "with-nonterminals.txt"]
    )
    assert (second.rules, second.skipped) == (
        99,
        {"a nonterminal": 2, "a phrase without letters": 3},
    )
    sizes = parejas.lexical_sample(folder.glob("ppdb1-sick.*"), quotas=[0, 300, 300])
    assert [own["one-to-many"] for own in sizes.strata.values()] == [100] * 3
    assert [own["phrasal"] for own in sizes.strata.values()] == [57, 122, 121]  # S has no more.


@pytest.mark.parametrize(
    ("tags", "part"),
    [
        *[("[NNS]", "noun"), ("NP", "noun"), ("DT JJ NN", "noun"), ("VBG DT NN", "verb")],
        *[("[VP]", "verb"), ("ADVP", "adjective/adverb"), ("JJR", "adjective/adverb")],
        *[("[NP/NN]", "other"), ("S\\NP", "other"), ("[X]", "other"), ("IN DT", "other")],
    ],
)
def test_tags_fall_into_four_parts_of_speech(tags, part):
    assert part_of_speech(tags) == part


def test_bad_packs_get_a_message(tmp_path):
    good = pack(tmp_path / "ppdb-s.gz", [(f"a{n}", f"b{n}") for n in range(5000)])
    (tmp_path / "cut-m.gz").write_bytes(good.read_bytes()[:-100])
    (bad := tmp_path / "bad-m.txt").write_text("[NN] ||| a ||| b ||| x\n\n[NN] ||| only one\n")
    for packs, message in {
        (tmp_path / "cut-m.gz",): "the file is cut short",
        (good, pack(tmp_path / "other.txt", [("a", "b")])): "does not tell its size",
        (ROOT / "LICENSE",): "LICENSE holds no PPDB rule",
    }.items():
        with pytest.raises(InputError, match=message):
            parejas.lexical_sample(packs)
    result = command("lexical", "sample", f"xl={bad}")
    assert "line 3" in result.stderr and result.stdout.splitlines()[1].split("\t")[1:3] == [
        "a",
        "b",
    ]


def test_lines_keep_their_numbers_across_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(ppdb, "BLOCK", 10)
    lines = ["Phrase\tParaphrase", "", "Año\tCurso\t", "[NN]\ta\tb\t0.5", "[X] ||| [NN,1] ||| c"]
    lines += ["[NN]\tlonely", "[NN] ||| d ||| D", "[NN] ||| \udc81 ||| e", "[] ||| f |||  g  ||| x"]
    (file := tmp_path / "pack.txt").write_text(
        "\ufeff" + "\r\n".join(lines), "utf-8", "surrogateescape"
    )
    problems, skipped = Problems(skip=True), Counter()
    rules = list(ppdb.pairs_in(ppdb.read_rules(file, problems, skipped)))
    assert rules == [("año", "curso"), ("a", "b"), ("f", "g")]
    assert problems.places == [f"{file}, line 6", f"{file}, line 8"]
    assert skipped == {"a nonterminal": 1, "the same phrase twice": 1}

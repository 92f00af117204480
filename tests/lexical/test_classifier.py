import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import parejas
from parejas import InputError
from parejas.lexical.classifier import SHIPPED, Classifier
from parejas.lexical.memory import FEATURES, Memory
from parejas.lexical.phrases import PhrasePair, read_files
from parejas.lexical.relations import RELATIONS, flipped
from parejas.lexical.wordnet import FEATURES as WORDNET_FEATURES
from parejas.lexical.wordnet import WordNet
from tests.parts import require
from tests.support import RELATED, ROOT, command, write_rows

WORDNET = Path("/usr/share/wordnet")
PHRASES = st.text("abcéñ -'.3🙂", min_size=1, max_size=12).filter(str.strip) | st.sampled_from(
    ["perro", "el perro", "Perro", "animal", "a little girl", "no", "the"]
)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    require(WORDNET.exists(), "WordNet")
    resources = {"wordnet": WORDNET, "ppdb": ROOT / "examples" / "ppdb-m.txt"}
    return parejas.lexical_train(RELATED, tmp_path_factory.mktemp("trained") / "a.npz", **resources)


def test_it_works_out_of_the_box_in_both_languages():
    expected = {
        ("dog", "animal"): "forward",
        ("dog", "cat"): "alternative",
        ("hot", "cold"): "opposite",
        ("girl", "little girl"): "reverse",
        ("coche rojo", "coche"): "forward",
        ("Fruta", "plátano"): "reverse",
        ("subió", "bajó"): "opposite",
        ("diario", "periódico"): "equivalent",
        ("vacuna", "sartén"): "unrelated",
    }
    lines = "".join(f"{one}\t{two}\n" for one, two in expected)
    result = command("lexical", "classify", "-", input=f"\n{lines}")
    assert [line.split("\t")[0] for line in result.stdout.splitlines()] == ["", *expected.values()]


@settings(max_examples=4)
@given(st.lists(st.tuples(PHRASES, PHRASES), min_size=10, max_size=30))
def test_a_swap_changes_the_direction_and_nothing_else(pairs):
    there, back = (parejas.lexical_classify(pair[::step] for pair in pairs) for step in (1, -1))
    for (label, chances), other in zip(there, back, strict=True):
        assert other == (flipped(label), {flipped(name): own for name, own in chances.items()})
        assert sum(chances.values()) == pytest.approx(1, abs=1e-3)
        assert chances[label] == max(chances.values()) and list(chances) == list(RELATIONS)


def test_training_learns_its_split_and_keeps_the_test_out(trained):
    result = command("lexical", "evaluate", RELATED, "--classifier", trained, "--json")
    test = json.loads(result.stdout)
    assert (test["n"], test["seen_in_training"]) == (14, 0)
    assert all(
        sum(row.values()) == test["classes"][own]["n"] for own, row in test["confusion"].items()
    )
    train = parejas.lexical_evaluate(RELATED, split="train", classifier=trained)
    assert train.seen_in_training == train.n == 42 and train.weighted_f1 > 0.9
    assert parejas.lexical_classify([("a", "b")], classifier=trained)[0].probabilities["na"] == 0


def test_the_reverse_of_a_held_out_pair_stays_out_too(tmp_path):
    rows = [
        ["perro", "animal", "hyponym"],
        ["gato", "animal", "Hyponym"],
        ["sol", "mesa", "independent"],
    ]
    gold = write_rows(tmp_path / "a.csv", [["Mis pares"], *rows], delimiter=";")
    held = write_rows(tmp_path / "b.tsv", [["Animal", "perro"]])
    memory = Classifier.load(parejas.lexical_train(gold, tmp_path / "a.npz", exclude=held)).memory
    assert [PhrasePair(*row[:2]) in memory for row in rows] == [False, True, True]


def test_in_training_a_pair_does_not_see_its_own_label():
    pairs = [
        PhrasePair(*own.split("/"), label="forward")
        for own in ("a dog/pet", "pets/animal", "dog/animal")
    ]
    seen = dict(zip(FEATURES, Memory.of(pairs).features(pairs[2], unseen=True), strict=True))
    assert seen == dict(zip(FEATURES, Memory.of(pairs[:2]).features(pairs[2], False), strict=True))
    assert seen["forward then forward"] > 0 == seen["labelled forward"]


def test_wordnet_relates_inflected_words_and_other_languages(tmp_path):
    require(WORDNET.exists(), "WordNet")
    (tmp_path / "spa.tab").write_text(
        "02084071-n\tspa:lemma\tperro\n00015388-n\tspa:lemma\tbestia\n"
    )
    wordnet = WordNet([WORDNET, tmp_path / "spa.tab"])

    def has(feature, first, second):
        return bool(wordnet.features(first, second)[WORDNET_FEATURES.index(feature)])

    assert has("hyponym", "geese", "birds") and not has("hyponym", "birds", "geese")
    assert has("hyponym", "perros", "bestia") and has("antonym", "bought", "selling")
    with pytest.raises(InputError, match="not an Open Multilingual Wordnet file"):
        WordNet([WORDNET, RELATED])


def test_a_classifier_is_no_pickle_and_a_bad_one_is_refused(tmp_path, trained):
    with np.load(SHIPPED, allow_pickle=False) as saved:
        assert not any(saved[name].dtype.hasobject for name in saved)
    np.savez(tmp_path / "pickled.npz", facts=np.array({"format": 1}))
    (tmp_path / "cut.npz").write_bytes(trained.read_bytes()[:-50])
    for file in (tmp_path / "pickled.npz", tmp_path / "cut.npz", RELATED):
        with pytest.raises(InputError, match="is not a file from parejas lexical train"):
            parejas.lexical_classify([("a", "b")], classifier=file)
    with pytest.raises(InputError, match="trained without --wordnet"):
        parejas.lexical_classify([("a", "b")], wordnet=WORDNET)


def test_bad_rows_are_all_named(tmp_path):
    rows = [["a", "b", "forward"], ["c", "d", "hyper"], ["e", "", "na"], ["f" * 201, "g", "na"]]
    with pytest.raises(
        InputError, match=r"(?s)line 2: 'hyper'.*line 3: the second.*line 4: .*limit"
    ):
        read_files([write_rows(tmp_path / "a.tsv", rows)], True, False, print)


def test_a_column_of_ids_is_not_taken_for_phrases(tmp_path):
    with pytest.raises(InputError, match="starts with ids"):
        read_files([write_rows(tmp_path / "a.tsv", [[1, "dog", "animal"]])], False, False, print)


def test_a_negative_seed_is_refused(tmp_path):
    with pytest.raises(InputError, match="seed cannot be -1"):
        parejas.lexical_train(RELATED, tmp_path / "a.npz", seed=-1)

import pytest

import parejas
from benchmarks.packs import brute_force
from parejas import InputError
from parejas.lexical.benchmarks import read_benchmark

RTE = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE entailment-corpus SYSTEM "rte.dtd">
<entailment-corpus>
<pair id="1"><t>They play chess in a red T-shirt.</t><h>They perform in a shirt.</h></pair>
<pair id="2"><t>The play was long &amp; dull.</t><h>Actors perform a very long old show.</h></pair>
</entailment-corpus>"""
RULES = """[X]\tplay\tperform\t0.1
[VB]\tplay\tperform\t0.2
[NP]\ta red t-shirt\ta shirt\t0.3
[NN]\tshow\tplay\t0.4
[NP]\tthe play\ta very long old show\t0.5
[NN]\tchess\tshow\t0.6
"""


@pytest.fixture
def intersect(tmp_path, tagger):
    (tmp_path / "RTE9_dev.xml").write_text(RTE)
    (tmp_path / "pack.tsv").write_text(RULES)

    def run(**options):
        options = {"ppdb": tmp_path / "pack.tsv", "tagger": tagger / "en_core_web_sm"} | options
        items = parejas.lexical_intersect(tmp_path / "RTE9_dev.xml", **options).items.to_pylist()
        assert {(item["dataset"], item["split"]) for item in items} == {("rte9", "dev")}
        return [(item["phrase1"], item["phrase2"], item["tags1"]) for item in items]

    return run


def test_a_pair_comes_once_for_each_of_its_tags_in_the_sentences(intersect):
    assert intersect() == [
        ("a red t-shirt", "a shirt", "DT JJ NN"),
        ("play", "perform", "NN"),
        ("play", "perform", "VBP"),
    ]
    assert ("play", "show", "NN") in intersect(either_order=True)


def test_a_cluster_gives_the_same_and_names_bad_lines(intersect, mine, tmp_path, capsys):
    (tmp_path / "bad.txt").write_text("[NN] ||| a ||| b\nnonsense\n")
    packs = [tmp_path / "pack.tsv", tmp_path / "bad.txt"]
    assert intersect(client=mine.client, ppdb=packs) == intersect()
    assert "bad.txt, line 2: expected" in capsys.readouterr().err


def test_a_missing_tagger_says_where_to_get_one(intersect):
    with pytest.raises(InputError, match="spacy download"):
        intersect(tagger="no_such_model")


def test_sick_gives_what_brute_force_gives(data, tagger):
    file = data / "lexical/sick/SICK_trial.txt"
    pack, model = data / "lexical/ppdb/ppdb1-sick.xxxl.tsv", str(tagger / "en_core_web_sm")
    found = parejas.lexical_intersect(file, ppdb=pack, tagger=model).items
    rows = found.select(["split", "phrase1", "phrase2", "tags1", "tags2"]).to_pylist()
    assert len(rows) > 500
    assert sorted(tuple(row.values()) for row in rows) == sorted(brute_force([file], pack, model))


def test_both_rte2_files_are_read_whole(data):
    sets = [read_benchmark(str(file)) for file in sorted((data / "lexical/rte2").iterdir())]
    assert [(len(own), *own[0][:2]) for own in sets] == [
        (800, "rte2", "dev"),
        (800, "rte2", "test"),
    ]

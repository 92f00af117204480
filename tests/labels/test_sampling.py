import shutil
from collections import Counter

import pytest

import parejas
from parejas import InputError
from tests.support import pairs_in, read_rows


@pytest.fixture(scope="module")
def drawn(demo, tmp_path_factory):
    """A copy of the demo's run, and a sample of it."""
    run = shutil.copytree(demo[0], tmp_path_factory.mktemp("sampled") / "run")
    return run, parejas.sample(run, count=10).items.to_pylist()


def sentences_of(rows):
    return [row[f"sentence{side}"] for row in rows for side in (1, 2)]


def test_a_sample_is_balanced_and_uses_no_sentence_twice(drawn):
    _, items = drawn
    assert Counter(item["band"] for item in items) == dict.fromkeys(range(5), 2)
    assert len(set(sentences_of(items))) == 20
    sources = Counter(item[f"source{side}"] for item in items for side in (1, 2))
    assert len(sources) == 3 and min(sources.values()) >= 5


def test_each_item_says_which_measure_put_it_in_its_band(drawn):
    _, items = drawn
    assert (
        min(Counter(item["chosen_by"] for item in items)[own] for own in ("model", "lexical")) >= 4
    )
    for item in items:
        assert int(item[f"{item['chosen_by']}_score"] + 0.5) == item["band"]
        assert (item["found_by"] in ("run", "sketch")) <= (item["chosen_by"] == "model")
    scores = parejas.score((item["sentence1"], item["sentence2"]) for item in items)
    assert [item["model_score"] for item in items] == pytest.approx(
        [s for s, _ in scores], abs=0.02
    )


def test_training_exports_leave_sampled_sentences_out(drawn, tmp_path):
    run, items = drawn
    sampled = set(sentences_of(items))
    assert sampled & set(sentences_of(pairs_in(run)))
    parejas.export(run, tmp_path / "a.csv", training="scored")
    assert not sampled & set(sentences_of(read_rows(tmp_path / "a.csv")))
    kept = parejas.export(run, tmp_path / "b.csv", training="positives", keep_sampled=True)
    assert kept.rows == parejas.export(run, tmp_path / "c.csv").rows == {"": len(pairs_in(run))}


def test_the_seed_decides_and_an_earlier_sample_can_be_avoided(drawn, tmp_path):
    run, items = shutil.copytree(drawn[0], tmp_path / "run"), drawn[1]
    assert parejas.sample(run, tmp_path / "a.csv", count=10).items.to_pylist() == items
    other = parejas.sample(run, count=1000, seed=1, exclude=tmp_path / "a.csv").items.to_pylist()
    assert other and not set(sentences_of(other)) & set(sentences_of(items))
    with pytest.raises(InputError, match="count cannot be 0"):
        parejas.sample(run, count=0)

import csv
import itertools
import json
import shutil

import datasets
import pyarrow.parquet as pq
import pytest

import parejas
from parejas.similarity.models import DEFAULT_MODEL
from tests.support import FIRE, TRAIN, command, pairs_in, write_jsonl


@pytest.fixture
def run(demo, tmp_path):
    return shutil.copytree(demo[0], tmp_path / "run")


def rows(run, name="out", **choices):
    result = parejas.export(run, run.parent / f"{name}.parquet", overwrite=True, **choices)
    tables = [pq.read_table(file).to_pylist() for file in result.files]
    return tables if tables[1:] else tables[0]


def test_each_format_holds_the_same_pairs(run, tmp_path):
    pairs = pairs_in(run)
    expected = [(pair["sentence1"], pair["sentence2"], pair["score"]) for pair in pairs]
    assert rows(run) == pairs
    for name in ("a.jsonl", "a.csv"):
        assert command("export", run, "--out", tmp_path / name).stdout == f"{tmp_path / name}\n"
    for records in (
        map(json.loads, (tmp_path / "a.jsonl").read_text("utf-8").splitlines()),
        csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()),
    ):
        assert [(r["sentence1"], r["sentence2"], float(r["score"])) for r in records] == expected
    files = parejas.export(run, tmp_path / "sts", format="semeval").files
    texts, answers = (
        [line.split("\t") for line in f.read_text("utf-8").splitlines()] for f in files
    )
    assert [(*two, float(a[0])) for two, a in zip(texts, answers, strict=True)] == expected


def test_a_hugging_face_folder_loads_and_its_card_gives_credit(run, tmp_path):
    source = pairs_in(run)[0]["source1"]
    out = tmp_path / "hub"
    result = parejas.export(run, out, format="huggingface", splits=True, licences={source: "CC0"})
    loaded = datasets.load_dataset(str(out), cache_dir=str(tmp_path / "cache"))
    assert loaded.num_rows == {split: count for split, count in result.rows.items() if count}
    card = (out / "README.md").read_text("utf-8")
    assert all(part in card for part in (f"| {source} | CC0 |", DEFAULT_MODEL, "from a model"))
    files = parejas.export(run, out, format="huggingface", overwrite=True).files
    assert {file for file in out.rglob("*") if file.is_file()} == set(files)


def test_text_stays_text_in_a_spreadsheet_and_a_card(mine, tmp_path):
    names = ['=HYPERLINK("x")', "<img src=x> | [a](b)"]
    records = [{"text": text, "outlet": name} for text, name in zip(FIRE, names, strict=True)]
    run, _ = mine(write_jsonl(tmp_path / "a.jsonl", records))
    parejas.export(run, tmp_path / "a.csv")
    assert f"'{names[0]}" in list(csv.reader((tmp_path / "a.csv").open(encoding="utf-8")))[1]
    parejas.export(run, tmp_path, format="huggingface")
    assert not any(part in (tmp_path / "README.md").read_text() for part in ("<img", "[a]"))


def test_filters_and_a_seeded_draw(run):
    pairs = pairs_in(run)
    middle = pairs[len(pairs) // 2]
    assert rows(run, min_score=middle["score"]) == pairs[: len(pairs) // 2 + 1]
    sure = [pair for pair in pairs if pair["confidence"] >= middle["confidence"]]
    assert rows(run, min_confidence=middle["confidence"]) == sure
    sources = {middle["source1"], middle["source2"]}
    within = [pair for pair in pairs if {pair["source1"], pair["source2"]} <= sources]
    assert rows(run, sources=[name.upper() for name in sources]) == within != pairs
    drawn = rows(run, count=4)
    assert len(drawn) == 4
    assert drawn == rows(run, count=4, seed=0) != rows(run, count=4, seed=1)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "{}\n"),
        ("STS.input.a.txt", "Otra cosa.\t{}\n"),
        ("a.csv", 'id,frase\n1,"{}"\n'),
        ("a.jsonl", '{{"a": {{"es": "{}"}}}}'),
    ],
)
def test_a_near_copy_of_an_excluded_sentence_is_dropped(run, tmp_path, name, content):
    pairs = pairs_in(run)
    text = pairs[0]["sentence1"]
    words = text.upper().split()
    (tmp_path / name).write_text(
        content.format(" ".join(["Ahora", *words[:3], *words[4:]])), "utf-8"
    )
    others = [pair for pair in pairs if text not in (pair["sentence1"], pair["sentence2"])]
    assert rows(run, exclude=tmp_path / name) == others


def test_splits_share_nothing_and_never_change(run):
    splits = rows(run, shares=[2, 1, 1])
    assert all(splits)
    columns = [f"{what}{side}_id" for what in ("sentence", "document") for side in (1, 2)]
    ids = [{pair[column] for pair in split for column in columns} for split in splits]
    assert not any(one & two for one, two in itertools.combinations(ids, 2))
    for fewer, split in zip(rows(run, splits=True, count=5, seed=3), splits, strict=True):
        assert all(pair in split for pair in fewer)
    with pytest.raises(parejas.InputError, match="has been split 50 25 25"):
        rows(run, shares=[8, 1, 1])


def test_a_negative_scores_under_2_and_stays_in_its_split(run):
    splits = rows(run, training="triplets", shares=[2, 1, 1])
    texts = [{text for row in split for text in row.values()} for split in splits]
    assert not any(one & two for one, two in itertools.combinations(texts, 2))
    pairs = [(row[side], row["negative"]) for row in splits[0] for side in ("anchor", "positive")]
    assert 0 < max(result.score for result in parejas.score(pairs)) < 2


def test_scored_pairs_span_the_scale(run):
    scored = rows(run, training="scored")
    again = parejas.score((row["sentence1"], row["sentence2"]) for row in scored)
    assert [4 * row["score"] for row in scored] == pytest.approx([s.score for s in again], abs=0.02)
    assert {int(4 * row["score"]) for row in scored} >= {0, 1, 3}
    assert len(rows(run, training="scored", count=10)) == 10


@pytest.mark.parametrize(
    ("training", "loss"),
    [
        ("positives", "MultipleNegativesRankingLoss"),
        ("scored", "CoSENTLoss"),
    ],
)
@pytest.mark.slow
def test_each_training_export_trains_a_model_as_it_is(run, tmp_path, training, loss):
    """The manual's example does so for triplets."""
    from benchmarks.training import trained

    parejas.export(run, tmp_path / "hub", format="huggingface", training=training)
    before, after = (trained(tmp_path / "hub", loss, steps).encode(TRAIN[0]) for steps in (0, 2))
    assert 1e-5 < abs(before - after).max() < 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--out", "run/report.json", "--format", "csv"], "is a file"),
        (["--out", "taken.csv"], "taken.csv exists"),
        (["--out", "run/pairs/a.parquet"], "the run's own files"),
        (["--out", "a.xlsx"], "name ends in"),
        (["--out", "a.csv", "--min-score", "2"], "only pairs that score 3 or more"),
        (["--out", "a.csv", "--kind", "copy"], "mined without the kind copy"),
        (["--out", "a.csv", "--source", "nadie"], "has no source nadie. It has: "),
        (["--out", "a.csv", "--min-score", "4"], "no pair to export"),
        (["--out", "a.csv", "--exclude", "absent.txt"], "absent.txt does not exist"),
    ],
)
def test_what_cannot_be_exported_is_refused(run, tmp_path, arguments, message):
    (tmp_path / "taken.csv").write_text("mine")
    result = command("export", "run", *arguments, cwd=tmp_path)
    assert result.returncode == 2
    assert message in result.stderr
    assert (tmp_path / "taken.csv").read_text() == "mine"
    assert not (tmp_path / "a.csv").exists()

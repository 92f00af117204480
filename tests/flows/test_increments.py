"""Runs that grow, shrink and are rebuilt."""

import json
import re
import shutil
import time
from compression import zstd
from functools import partial

import pyarrow.parquet as pq
import pytest
from xopen import xopen

import parejas
from parejas import InputError
from parejas.flows.run import Update
from parejas.stages import recipe
from parejas.store.run import RunFolder
from tests.support import (
    EXAMPLE,
    FIRE,
    PRICES,
    TRAIN,
    contents,
    example_records,
    pairs_in,
    texts_in,
    write_jsonl,
)

URL = "https://valle.example.org/tren"
LATE = "El tren entró en la estación con una demora de veinte minutos."


@pytest.fixture
def grow(mine, tmp_path):
    """Writes a file of the corpus, and mines all of the corpus."""
    (tmp_path / "news").mkdir()

    def night(name, *records, **options):
        rows = [{"text": own} if isinstance(own, str) else own for own in records]
        write_jsonl(tmp_path / f"news/{name}.jsonl", rows)
        return mine(tmp_path / "news", night.run, **options)[1]

    night.run = tmp_path / "run"
    return night


@pytest.fixture
def finished(demo, tmp_path):
    return shutil.copytree(demo[0], tmp_path / "run")


def test_many_increments_give_the_rows_and_the_counts_of_one_run(grow, demo):
    records = example_records()
    reports = [grow(n, *records[n::5]) for n in range(5)]
    assert pairs_in(grow.run) == pairs_in(demo[0])
    whole, last = json.loads((demo[0] / "report.json").read_text()), reports[-1].model_dump()
    assert (last["documents"], last["sentences"]) == (whole["documents"], whole["sentences"])
    assert sum(own.increment.pairs_added - own.increment.pairs_withdrawn for own in reports) == 16
    assert max(map(len, RunFolder(grow.run).manifest().tables.values())) <= 3


def test_a_new_version_replaces_the_old_one_and_never_pairs_with_it(grow, tmp_path):
    first, second = ({"text": text, "url": URL} for text in TRAIN)
    grow("a", first, LATE)
    assert texts_in(grow.run) == {frozenset((TRAIN[0], LATE))}
    report = grow("b", second)
    assert texts_in(grow.run) == {frozenset((TRAIN[1], LATE))}
    assert (report.increment.documents_removed, report.increment.pairs_withdrawn) == (1, 1)

    grow("a", first, LATE, FIRE[0])  # The old file grows, and still holds the old version.
    assert texts_in(grow.run) == {frozenset((TRAIN[1], LATE))}
    report = grow("c", first)  # A new file takes the edit back.
    assert texts_in(grow.run) == {frozenset((TRAIN[0], LATE))}
    assert report.documents.kept == 3


def test_a_file_that_is_rotated_while_it_is_read_is_read_again(grow, mine, tmp_path, monkeypatch):
    grow("a", LATE)
    real = Update._scorers

    def rotate(update):
        (tmp_path / "news/today.jsonl").rename(tmp_path / "news/yesterday.jsonl")
        write_jsonl(tmp_path / "news/today.jsonl", [{"text": FIRE[1]}])
        return real(update)

    with monkeypatch.context() as patch:
        patch.setattr(Update, "_scorers", rotate)
        grow("today", FIRE[0])
    mine(tmp_path / "news", grow.run)
    assert texts_in(grow.run) == {frozenset(FIRE)}


def test_a_corpus_changes_sides_only_in_a_rebuild_that_can_give_pairs(mine, tmp_path):
    a = write_jsonl(tmp_path / "a.jsonl", [{"text": text} for text in (FIRE[0], *PRICES)])
    b = write_jsonl(tmp_path / "b.jsonl", [{"text": FIRE[1]}])
    run, _ = mine([a, b])
    with pytest.raises(InputError, match="needs dates"):
        mine([a, b], run, window_days=1, rebuild=True)
    mine(a, run, against=b, rebuild=True)
    assert texts_in(run) == {frozenset(FIRE)}
    assert mine(a, run)[1].unchanged
    with pytest.raises(InputError, match="on the other side"):
        mine([a, b], run)
    mine([a, b], run, rebuild=True)
    assert texts_in(run) == {frozenset(FIRE), frozenset(PRICES)}


def test_another_field_for_a_file_that_has_grown_needs_a_rebuild(grow):
    records = [{"text": text, "cuando": "2024-01-01"} for text in (*FIRE, LATE)]
    grow("a", *records[:2])
    with pytest.raises(InputError, match="with other fields"):
        grow("a", *records, date_field="cuando")
    assert grow("a", *records, date_field="cuando", rebuild=True).documents.kept == 3


def test_an_id_that_was_forgotten_can_name_a_later_document(grow, mine):
    for name, text in enumerate(FIRE):
        assert grow(name, {"id": 17, "text": text}).documents.kept == 1
        assert parejas.forget(grow.run, documents="17", client=mine.client).documents.kept == 0


def test_one_file_that_is_overwritten_each_night_loses_nothing(grow):
    for record in [{"text": TRAIN[0], "url": URL}, LATE, {"text": FIRE[0], "url": URL}]:
        grow("today", record)
    assert not pairs_in(grow.run)
    grow("today", {"text": TRAIN[0], "url": URL})
    assert texts_in(grow.run) == {frozenset((TRAIN[0], LATE))}


def test_input_that_is_missing_empty_or_partly_broken_removes_nothing(grow, mine, tmp_path):
    grow("a", *FIRE, *PRICES)
    (tmp_path / "news/broken.jsonl").write_text("{not json\n")
    assert "broken.jsonl" in grow("empty").problems[0]
    for file in (tmp_path / "news").iterdir():
        file.unlink()
    assert mine(tmp_path / "news", grow.run)[1].unchanged
    with pytest.raises(InputError, match="does not exist"):
        mine(tmp_path / "typo", grow.run)
    assert texts_in(grow.run) == {frozenset(FIRE), frozenset(PRICES)}


def test_a_new_occurrence_makes_two_old_sentences_a_pair(grow):
    records = [{"text": text, "outlet": "valle"} for text in FIRE]
    grow("a", *records, {"text": LATE, "outlet": "costa"}, different_outlets=True)
    assert not pairs_in(grow.run)
    grow("b", {"text": FIRE[1], "outlet": "costa"}, different_outlets=True)
    assert texts_in(grow.run) == {frozenset(FIRE)}


def test_the_report_shows_each_source_by_increment_and_one_that_has_gone_silent(grow):
    for night, text in enumerate([*FIRE, *TRAIN, LATE]):
        dying = [{"text": PRICES[night], "outlet": "costa"}] if night < 2 else []
        report = grow(night, {"text": text, "outlet": "valle"}, *dying)
    valle, costa = report.sources
    assert [valle.recent[n].pairs for n in range(5)] == [0, 1, 0, 1, 2]
    assert (list(costa.recent), costa.total.pairs) == ([0, 1], 1)
    assert "Sources that have gone silent: costa" in report.notes()
    assert (grow.run / "report.html").read_text().count("silent since") == 1


@pytest.mark.parametrize("column", ["url1", "record1", "document1_id"])
def test_a_forgotten_document_leaves_no_text_and_stays_out(mine, finished, tmp_path, column):
    before = pairs_in(finished)
    gone = before[0]
    parejas.forget(finished, documents=gone[column], client=mine.client, progress=False)
    left = [p for p in before if gone["document1_id"] not in (p["document1_id"], p["document2_id"])]
    assert pairs_in(finished) == left
    for name, data in contents(finished).items():
        data = zstd.decompress(data) if name.endswith(".zst") else data
        assert gone["sentence1"].encode() not in data, name
        assert gone["url1"].encode() not in data, name

    edited = {"text": f"{gone['sentence1']} {FIRE[0]}", "url": gone["url1"]}
    _, report = mine(write_jsonl(tmp_path / "edited.jsonl", [edited]), finished)
    assert report.documents.dropped == {"forgotten on request": 2}
    assert pairs_in(finished) == left


def test_a_source_is_forgotten_and_can_be_admitted_again(mine, finished):
    before, where = pairs_in(finished), {"client": mine.client, "progress": False}
    source = before[0]["source1"]
    parejas.forget(finished, sources=source.upper(), **where)
    assert source not in {pair[f"source{n}"] for pair in pairs_in(finished) for n in (1, 2)}
    assert parejas.forget(finished, sources=source, **where).unchanged
    parejas.forget(finished, sources=source, undo=True, **where)
    mine(EXAMPLE, finished)
    assert pairs_in(finished) == before


def test_a_run_can_forget_everything_and_go_on(grow, mine):
    grow("a", *({"text": text, "outlet": "valle"} for text in FIRE))
    report = parejas.forget(grow.run, sources="valle", client=mine.client, progress=False)
    assert (report.documents.kept, report.sentences.kept, pairs_in(grow.run)) == (0, 0, [])
    grow("b", *PRICES)
    assert texts_in(grow.run) == {frozenset(PRICES)}


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ({}, "Name a --document"),
        ({"documents": "https://example.org/"}, "has no document"),
        ({"documents": "1"}, "2 documents of .* have the id 1"),
        ({"sources": "nadie"}, "has no source nadie. It has: news"),
        ({"sources": "news", "undo": True}, "has not forgotten"),
    ],
)
def test_what_cannot_be_forgotten_is_refused(grow, names, message):
    grow("a", *({"id": 1, "text": text} for text in FIRE))
    with pytest.raises(InputError, match=message):
        parejas.forget(grow.run, **names)


@pytest.mark.parametrize(
    ("change", "stages"),
    [
        ({"pairs_per_sentence": 1}, "review, select, write"),
        ({"min_score": 2}, "index, find neighbours, review"),
        ({"different_outlets": True, "window_days": 0}, "index, find"),
        ({"exhaustive": True}, "sketch, index"),
        ({"date_field": "title"}, "read"),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else "",
)
def test_a_change_needs_a_rebuild_which_gives_a_new_runs_pairs(mine, finished, change, stages):
    before = contents(finished)
    with pytest.raises(
        InputError, match=f"add --rebuild. A rebuild redoes {stages}.* 81 sentences"
    ):
        mine(EXAMPLE, finished, **change)
    assert contents(finished) == before
    mine(EXAMPLE, finished, rebuild=True, **change)
    assert pairs_in(finished) == pairs_in(mine(EXAMPLE, **change)[0])
    assert mine(EXAMPLE, finished, rebuild=True, **change)[1].unchanged


@pytest.mark.parametrize(("stage", "scores"), [("split", False), ("score", True)])
def test_an_upgrade_redoes_only_its_stages_and_needs_no_input(
    mine, demo, finished, monkeypatch, stage, scores
):
    monkeypatch.setitem(recipe.VERSIONS, stage, 99)
    with pytest.raises(InputError, match=f"an upgrade has changed the {stage} stage"):
        mine(EXAMPLE, finished)
    mine.client.get_task_stream()
    start = time.time()
    mine([], finished, rebuild=True)
    done = {task["key"][0].split("-")[0] for task in mine.client.get_task_stream(start)}
    assert ("score_share" in done, "split_stored" in done) == (scores, not scores)
    assert pairs_in(finished) == pairs_in(demo[0])


def test_a_rebuild_that_fails_keeps_the_old_pairs_and_the_old_settings(mine, demo, finished):
    (finished / ".parejas/shards/hits").rmdir()
    (finished / ".parejas/shards/hits").write_text("a file where a task needs a folder")
    with pytest.raises(OSError, match="hits"):
        mine(EXAMPLE, finished, rebuild=True, min_score=3.5)
    assert pairs_in(finished) == pairs_in(demo[0])
    assert mine(EXAMPLE, finished)[1].unchanged


def test_another_back_end_never_adds_to_a_runs_scores(mine, finished, tmp_path):
    file = finished / ".parejas/manifest.json"
    file.write_text(re.sub(r'"backend": "[^"]*"', '"backend": "another"', file.read_text()))
    with pytest.raises(InputError, match="it was scored with another"):
        mine(write_jsonl(tmp_path / "a.jsonl", [{"text": LATE}]), finished)
    with pytest.raises(InputError, match="would mix the scores of two scorers"):
        parejas.export(finished, tmp_path / "out.jsonl", training="scored")


def test_exports_since_any_increment_bring_a_copy_up_to_date(grow, tmp_path):
    def by_id(rows):
        return {row["pair_id"]: row for row in rows}

    copies, extra = {-1: {}}, "La estación estaba llena de viajeros a esa hora."
    nights = [
        [{"text": TRAIN[0], "url": URL}, LATE, *PRICES],
        [{"text": f"{TRAIN[0]} {extra}", "url": URL}, FIRE[0]],
        [{"text": FIRE[1], "url": URL}],
    ]
    for night, records in enumerate(nights):
        grow(night, *records)
        copies[night] = by_id(pairs_in(grow.run))
        for since, copy in copies.items():
            done = parejas.export(grow.run, tmp_path / f"{night}-{since}.parquet", since=since)
            added, withdrawn = (by_id(pq.read_table(file).to_pylist()) for file in done.files)
            assert withdrawn.keys() == copy.keys() - copies[night].keys()
            assert added == {k: row for k, row in copies[night].items() if copy.get(k) != row}
            assert done.increment == night
    assert copies[0].keys() == copies[1].keys() != copies[2].keys()
    assert copies[0] != copies[1]
    with pytest.raises(InputError, match="has no increment 3"):
        parejas.export(grow.run, tmp_path / "a.csv", since=3)


def test_no_sentence_changes_its_split_as_a_run_grows(grow, tmp_path):
    records, seen = example_records(), [set(), set(), set()]
    for night in range(4):
        edited = [
            own | {"text": f"{own['text']} {LATE}"} for own in records[night - 1 :: 4][:night]
        ]
        grow(night, *records[night::4], *edited)
        done = parejas.export(grow.run, tmp_path / f"{night}.parquet", shares=[1, 1, 1], since=-1)
        for texts, file in zip(seen, done.files, strict=False):
            texts.update(*(pq.read_table(file)[f"sentence{n}"].to_pylist() for n in (1, 2)))
    assert all(seen)
    assert sum(map(len, seen)) == len(set.union(*seen))


def test_drift_and_growth_refresh_the_cells_and_the_gate(grow, data, monkeypatch):
    for name, value in {
        "cells.EXACT_UP_TO": 1000,
        "gate.ALWAYS_SCORED": 50,
    }.items():
        monkeypatch.setattr(f"parejas.mining.{name}", value)
    monkeypatch.setattr("parejas.stages.gate.FEW_CANDIDATES", 100)
    run, grow = grow.run, partial(grow, recall=0.9)
    with xopen(data / "news/spain-2024.jsonl.gz") as file:
        news = list(map(json.loads, file))
    grow("a", *news[:3])
    assert "the corpus has doubled" in grow("b", *news[3:60], *example_records()).increment.notes[0]
    manifest = RunFolder(run).manifest()
    assert manifest.frozen.cells > 50
    assert manifest.frozen.estimate > 0.8

    report = grow("c", *news[60:62], *FIRE)
    assert not report.increment.notes
    assert RunFolder(run).manifest().frozen == manifest.frozen
    assert frozenset(FIRE) in texts_in(run)

    forecasts = [f"Mañana se esperan {n} grados y {n % 17} litros en la costa." for n in range(800)]
    report = grow("d", *forecasts)
    assert "crowded some cells" in report.increment.notes[0]
    assert report.increment.pairs_withdrawn == 0

    # As if the cut-off had been chosen for a corpus whose good pairs were all very promising.
    file = run / ".parejas/manifest.json"
    file.write_text(re.sub(r'"levels": \d+', '"levels": 300', file.read_text()))
    assert "recall has drifted" in grow("e", *PRICES).increment.notes[0]
    assert frozenset(PRICES) in texts_in(run)

    file.write_text(re.sub(r',\s*"ranking": \d+', "", file.read_text()))
    assert "how candidates are ranked" in grow("f", *TRAIN).increment.notes[0]

import json
import os
import shutil

import pyarrow.parquet as pq
import pytest

import parejas
from parejas import InputError
from parejas.report.figures import Report
from parejas.stages.recipe import MAKERS, VERSIONS
from parejas.store.manifest import IRREPLACEABLE
from parejas.store.run import RunFolder
from tests.support import (
    EXAMPLE,
    FIRE,
    ROOT,
    command,
    contents,
    example_records,
    pairs_in,
    texts_in,
    write_jsonl,
)


@pytest.fixture
def finished(demo, tmp_path):
    return shutil.copytree(demo[0], tmp_path / "moved")


@pytest.mark.parametrize("name", ["thesis.txt", "report.json", "pairs/mine.parquet"])
def test_a_folder_that_is_not_a_run_is_left_alone(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match="is not a parejas run"):
        parejas.mine(EXAMPLE, tmp_path)
    with pytest.raises(InputError, match="is a file"):
        parejas.mine(EXAMPLE, tmp_path / name)
    assert contents(tmp_path) == {name: b"mine"}


def test_a_run_keeps_only_what_its_manifest_names(finished):
    manifest = RunFolder(finished).manifest()
    assert (manifest.format, [own.number for own in manifest.increments]) == (2, [0])
    stored = {
        name for name in contents(finished / ".parejas") if name.startswith(("shards", "work"))
    }
    assert stored == set(manifest.files())


def test_running_again_with_nothing_new_loads_no_model_and_changes_nothing(
    demo, finished, tmp_path
):
    def times():
        return {file: file.stat().st_mtime_ns for file in finished.rglob("*.*") if file.is_file()}

    before, copy = times(), shutil.copy(EXAMPLE, tmp_path / "renamed.jsonl")
    nowhere = os.environ | {"PAREJAS_CACHE": str(tmp_path / "cache")}
    result = command("mine", EXAMPLE, copy, "--out", finished, env=nowhere)
    assert "nothing new" in result.stderr
    assert not (tmp_path / "cache").exists()
    assert (times(), contents(finished)) == (before, contents(demo[0]))


def test_running_again_restores_the_outputs_of_a_moved_run(demo, finished):
    shutil.rmtree(finished / "pairs")
    (finished / "report.html").write_text("cut sh")
    assert parejas.mine(EXAMPLE, finished, workers=1).unchanged
    assert contents(finished) == contents(demo[0])


def test_a_second_run_on_one_folder_is_refused(tmp_path):
    with RunFolder(tmp_path, create=True).claimed(), pytest.raises(InputError, match="Another run"):
        parejas.mine(EXAMPLE, tmp_path)


def test_a_run_from_a_later_release_is_refused(finished):
    (finished / ".parejas/manifest.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(InputError, match=r"format 99.*Upgrade parejas"):
        RunFolder(finished)


@pytest.mark.parametrize("table", sorted({*MAKERS, *IRREPLACEABLE} - {"gate", "rescores"}))
def test_a_damaged_table_is_restored_or_made_again(mine, demo, finished, table):
    file = finished / ".parejas" / RunFolder(finished).manifest().files(table)[0]
    file.write_bytes(file.read_bytes()[:-9] + b"damaged!!")
    _, report = mine([], finished)
    assert report.unchanged == (table in IRREPLACEABLE)
    assert pairs_in(finished) == pairs_in(demo[0])
    assert (report.increment.pairs_withdrawn, report.sentences) == (0, demo_report(demo).sentences)
    run = RunFolder(finished)
    assert all(map(run.shards.is_sound, run.manifest().files()))


def demo_report(demo):
    return Report.model_validate_json((demo[0] / "report.json").read_bytes())


def test_damage_that_left_no_trace_is_found_when_the_file_is_read(mine, finished, tmp_path):
    state = finished / ".parejas"
    (state / RunFolder(finished).manifest().files("sketches")[0]).write_bytes(b"rot")
    with pytest.raises(parejas.ParejasError, match="parejas clean repairs"):
        parejas.export(finished, tmp_path / "a.jsonl", training="triplets")
    (state / "manifest.json").write_text("{")  # The spare stands in, and is newer than the damage.
    mine(write_jsonl(tmp_path / "new.jsonl", [{"text": text} for text in FIRE]), finished)
    assert frozenset(FIRE) in texts_in(finished)


def test_a_table_that_is_lost_with_its_spare_is_named_and_the_pairs_stay(demo, finished):
    for file in finished.rglob("shards/documents/*"):
        file.write_bytes(b"gone")
    with pytest.raises(InputError, match=r"documents.*so is its spare"):
        parejas.mine(EXAMPLE, finished)
    assert pairs_in(finished) == pairs_in(demo[0])


def test_cleaning_renews_a_spare_and_needs_no_rebuild_after_an_upgrade(demo, finished, monkeypatch):
    monkeypatch.setitem(VERSIONS, "split", 99)
    next(finished.glob(".parejas/spares/shards/catalogue/*")).write_bytes(b"rot")
    assert parejas.clean(finished).unchanged
    assert contents(finished) == contents(demo[0])
    with pytest.raises(InputError, match="First run its parejas mine command with --rebuild"):
        parejas.forget(finished, sources="any")


def test_files_outlast_a_commit_while_an_export_reads_them(mine, finished, tmp_path):
    run = RunFolder(finished)
    with run.reading() as manifest:
        mine(write_jsonl(tmp_path / "new.jsonl", [{"text": text} for text in FIRE]), finished)
        assert all(map(run.shards.is_sound, manifest.files()))
    assert command("clean", finished).returncode == 0
    assert not run.shards.is_sound(*manifest.files("pairs"))


@pytest.mark.parametrize(
    "stored", sorted((ROOT / "tests/store/runs").glob("*.zip")), ids=lambda p: p.stem
)
def test_a_stored_run_opens_and_takes_more(mine, demo, tmp_path, stored):
    shutil.unpack_archive(stored, run := tmp_path / "run")
    before = pairs_in(run)
    splits = parejas.export(run, tmp_path / "before.parquet", splits=True).files
    assert sum(len(pq.read_table(file)) for file in splits) == len(before) > 0

    _, report = mine(write_jsonl(tmp_path / "all.jsonl", example_records()), run)
    assert report.documents.dropped["forgotten on request"] == 2
    assert report.increment.pairs_added > 0
    assert all(pair in pairs_in(run) for pair in before)
    # Another processor moves a score a little, and so a pair across the minimum.
    assert len(texts_in(run) ^ texts_in(demo[0])) <= 4
    later = parejas.export(run, tmp_path / "after.parquet", splits=True).files
    for old, new in zip(splits, later, strict=True):
        assert all(row in pq.read_table(new).to_pylist() for row in pq.read_table(old).to_pylist())

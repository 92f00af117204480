import json
import shutil

import pytest

import parejas
from parejas import InputError
from parejas.store.run import RunFolder
from tests.support import EXAMPLE, FIRE, pairs_in, write_jsonl


def contents(folder):
    return {str(f.relative_to(folder)): f.read_bytes() for f in folder.rglob("*") if f.is_file()}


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


def test_the_manifest_commits_increment_0_and_names_files_that_exist(finished):
    run = RunFolder(finished)
    [increment] = run.manifest().increments
    assert (run.manifest().format, increment.number) == (1, 0)
    assert all(names for names in increment.files.values())
    assert all((run.state / name).exists() for names in increment.files.values() for name in names)


def test_running_again_restores_the_outputs_of_a_moved_run(demo, finished):
    shutil.rmtree(finished / "pairs")
    (finished / "report.html").unlink()
    parejas.mine(EXAMPLE, finished, workers=1)
    assert pairs_in(finished) == pairs_in(demo[0])
    assert contents(finished) == contents(demo[0])


def test_a_finished_run_is_never_replaced_by_another(finished, tmp_path):
    before = contents(finished)
    with pytest.raises(InputError, match=r"made with min_score = 3\.0"):
        parejas.mine(EXAMPLE, finished, min_score=2)
    with pytest.raises(InputError, match="made with other input"):
        parejas.mine(write_jsonl(tmp_path / "a.jsonl", [{"text": FIRE[0]}]), finished)
    assert contents(finished) == before


def test_a_second_run_on_one_folder_is_refused(tmp_path):
    with RunFolder(tmp_path).claimed(), pytest.raises(InputError, match="Another run"):
        parejas.mine(EXAMPLE, tmp_path)


def test_a_run_from_a_later_release_is_refused(finished):
    (finished / ".parejas/manifest.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(InputError, match="format 99"):
        RunFolder(finished)

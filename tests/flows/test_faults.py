"""A few of the trials of `benchmarks.faults`, on the example corpus."""

import os
import shutil

import pytest

from benchmarks import faults
from parejas import ParejasError
from tests import parts
from tests.support import example_records, pairs_in, write_jsonl

pytestmark = pytest.mark.usefixtures("on_server")


@pytest.fixture(scope="module")
def scene(tmp_path_factory, mine):
    folder, records = tmp_path_factory.mktemp("faults"), example_records()
    halves = {"a.jsonl": records[:12], "b.jsonl": records[12:]}
    own = faults.Scene(folder, [write_jsonl(folder / name, half) for name, half in halves.items()])
    own.prepare(lambda files, out: mine(files, out)[1])
    return own


@pytest.mark.parametrize(
    ("fault", "stage", "increment", "status"),
    [
        ("a killed worker", "score", 1, 0),
        ("a lost scheduler", "score", 1, 1),
    ],
)
def test_the_same_command_then_gives_the_same_pairs(scene, fault, stage, increment, status):
    assert faults.mining_trial(scene, fault, stage, increment, seed=0) == f"status {status}"


def test_a_full_disk_is_named_and_loses_nothing(mine, scene, tmp_path):
    with parts.small_disk(tmp_path / "disk", 8) as disk:
        run = shutil.copytree(scene.folder / "after1", disk / "run")
        parts.fill(disk)
        os.truncate(disk / "ballast", (disk / "ballast").stat().st_size - 100_000)
        with pytest.raises(ParejasError, match="A disk is full"):
            mine(scene.files, run)
        assert pairs_in(run) == scene.pairs[0]
        (disk / "ballast").unlink()
        mine(scene.files, run)
        assert pairs_in(run) == scene.pairs[1]


def test_a_document_that_kills_its_worker_is_left_out_and_named(scene):
    assert faults.poison_trial(scene) == "named"

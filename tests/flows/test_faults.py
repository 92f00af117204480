"""A few of the trials of `benchmarks.faults`, on the example corpus."""

import pytest

from benchmarks import faults
from tests.support import example_records, write_jsonl

pytestmark = pytest.mark.usefixtures("on_server")


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    folder, records = tmp_path_factory.mktemp("faults"), example_records()
    halves = {"a.jsonl": records[:12], "b.jsonl": records[12:]}
    own = faults.Scene(folder, [write_jsonl(folder / name, half) for name, half in halves.items()])
    own.prepare()
    return own


@pytest.mark.parametrize(
    ("fault", "stage", "increment", "status"),
    [
        ("damage", "select", 0, -9),
        ("a killed worker", "score", 1, 0),
        ("a lost scheduler", "score", 1, 1),
        ("a full disk", "write", 1, 1),
    ],
)
def test_the_same_command_then_gives_the_same_pairs(scene, fault, stage, increment, status):
    assert faults.mining_trial(scene, fault, stage, increment, seed=0) == f"status {status}"


def test_an_export_to_a_full_disk_leaves_no_part_of_a_file(scene):
    assert faults.export_trial(scene, "a full disk") == "status 1"


def test_a_document_that_kills_its_worker_is_left_out_and_named(scene):
    assert faults.poison_trial(scene) == "named"

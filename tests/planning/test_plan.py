import gzip
import json
import shutil

import pytest

import parejas
from parejas.planning import sampling
from tests.support import EXAMPLE, command, contents, read, sentences_in


def test_a_dry_run_writes_nothing_and_its_ranges_hold_the_real_run(demo, tmp_path):
    result = command("mine", EXAMPLE, "--out", tmp_path / "run", "--dry-run")
    figures = [line[:13].strip() for line in result.stdout.splitlines()]
    assert figures == ["New files", "Documents", "Sentences", "Pairs", "Time", "Memory", "Disk"]
    plan, report = (
        parejas.plan(EXAMPLE, tmp_path / "run"),
        json.loads((demo[0] / "report.json").read_text()),
    )
    assert plan.sentences == pytest.approx(report["sentences"]["kept"], rel=0.2)
    assert plan.pairs[0] <= report["pairs"]["kept"] <= plan.pairs[1]
    assert not (tmp_path / "run").exists()


def test_on_a_run_it_counts_only_new_input_and_prices_a_rebuild(demo, tmp_path):
    run = shutil.copytree(demo[0], tmp_path / "run")
    assert parejas.plan(EXAMPLE, run).summary() == {"Input": "nothing new"}
    assert "redoes index, find" in parejas.plan(EXAMPLE, run, min_score=2, rebuild=True).rebuild
    assert contents(run) == contents(demo[0])


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz"])
def test_a_large_file_is_estimated_from_its_start(data, tmp_path, monkeypatch, name):
    monkeypatch.setattr(sampling, "SPOT_BYTES", 10_000)
    packed = (data / "news/spain-2024.jsonl.gz").read_bytes()
    (tmp_path / name).write_bytes(packed if name.endswith(".gz") else gzip.decompress(packed))
    real = sum(len(sentences_in(document.text)) for document in read(tmp_path / name)[::4]) * 4
    assert parejas.plan(tmp_path / name, tmp_path / "run").sentences == pytest.approx(
        real, rel=0.25
    )

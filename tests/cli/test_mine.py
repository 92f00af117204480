import subprocess
import sys

import datasets
import duckdb
import pandas as pd
import pytest

from tests.support import EXAMPLE, command, pairs_in


def test_the_terminal_shows_stages_and_a_summary_and_no_logs(demo):
    run, result = demo
    assert f"{len(pairs_in(run))} scoring 3 or more" in result.stdout
    stages = [line[:24].strip() for line in result.stderr.splitlines() if "Fetching" not in line]
    assert stages[3:] == [
        *("read", "split", "drop duplicates", "sketch", "index", "find neighbours"),
        *("gate", "score", "review", "select", "write", "compact", "report"),
    ]


def test_pairs_say_where_each_side_came_from(demo):
    records = pd.read_json(EXAMPLE, lines=True).set_index("id")
    pairs = pairs_in(demo[0])
    assert len(pairs) >= 8
    assert {pair["kind"] for pair in pairs} == {"paraphrase"}
    for pair in pairs:
        assert pair["score"] >= 3
        assert pair["document1_id"] != pair["document2_id"]
        for side in "12":
            record = records.loc[pair[f"record{side}"]]
            assert pair[f"sentence{side}"] in record.text
            shown = [pair[f"{name}{side}"] for name in ("source", "url", "date")]
            assert shown == [record.outlet, record.url, record.date.date()]


def test_pairs_load_in_pandas_duckdb_and_datasets(demo, tmp_path):
    folder = demo[0] / "pairs"
    expected = [pair["sentence1"] for pair in pairs_in(demo[0])]
    assert pd.read_parquet(folder).sentence1.tolist() == expected
    query = duckdb.execute("select sentence1 from read_parquet(?)", [f"{folder}/*.parquet"])
    assert [text for (text,) in query.fetchall()] == expected
    loaded = datasets.Dataset.from_parquet(f"{folder}/*.parquet", cache_dir=str(tmp_path))
    assert list(loaded["sentence1"]) == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.jsonl"], "absent.jsonl does not exist"),
        (["absent/*.csv"], "has no corpus file"),
        (["empty.jsonl"], "empty.jsonl is empty"),
        ([EXAMPLE, "--against", "empty.jsonl"], "empty.jsonl is empty"),
        ([EXAMPLE, "--text-field", "cuerpo"], 'noticias.jsonl, line 1: no "cuerpo" field'),
        ([EXAMPLE, "--config", "bad.toml"], "bad.toml, line 1: There is no setting minscore"),
        ([EXAMPLE, "--config", "absent.toml"], "absent.toml does not exist"),
        ([EXAMPLE, "--min-score", "4.5"], "min_score cannot be 4.5"),
        ([EXAMPLE, "--min-scor", "3"], "unrecognized arguments"),
        ([EXAMPLE, "--workers", "1", "--scheduler", "tcp://127.0.0.1:1"], "Give only one of"),
    ],
)
def test_bad_input_exits_2_before_anything_starts(tmp_path, arguments, message):
    (tmp_path / "empty.jsonl").touch()
    (tmp_path / "bad.toml").write_text("minscore = 3")
    result = command("mine", *arguments, "--out", "run", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert "Traceback" not in result.stderr
    assert not (tmp_path / "run").exists()


def test_help_loads_no_large_library():
    loading = [sys.executable, "-X", "importtime", "-m", "parejas", "--help"]
    result = subprocess.run(loading, capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "argparse" in loaded
    assert not loaded & {"numpy", "pydantic", "prefect", "distributed", "rich"}

"""A run in a real S3-compatible server."""

import io
import subprocess
import sys

import pyarrow.parquet as pq
import pytest
from prefect import get_client
from prefect.client.schemas.sorting import ArtifactSort, FlowRunSort, LogSort
from s3fs import S3FileSystem

import parejas
from parejas import InputError, ParejasError
from parejas.cluster.local import local_cluster
from parejas.store import lease
from parejas.store.run import PAIRS_FILE, RunFolder
from parejas.store.storage import Busy, storage_at
from tests import parts
from tests.support import EXAMPLE, command, example_records, pairs_in, serving, write_jsonl

HOLDER = """
import time
from parejas.store.storage import storage_at
with storage_at("s3://runs/dead").locked("lock", False):
    print("held", flush=True)
    time.sleep(100)
"""


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    with (
        parts.s3_server(tmp_path_factory.mktemp("s3")) as own,
        pytest.MonkeyPatch.context() as patch,
    ):
        for name, value in own.items():
            patch.setenv(name, value)
        yield own
        storage_at("s3://runs/news/.parejas").keep_copies([])
    S3FileSystem.clear_instance_cache()


def test_a_run_in_s3_grows_mends_and_exports_and_shows_no_secret(
    keys, on_server, demo, tmp_path, capfd
):
    first = write_jsonl(tmp_path / "first.jsonl", example_records()[:12])
    out, token = "s3://runs/news", "a-signed-token"
    with (
        local_cluster(2) as cluster,
        serving({f"/all.jsonl?key={token}": EXAMPLE.read_bytes()}) as site,
    ):
        parejas.mine(first, out, client=cluster.client)
        run = RunFolder(out)
        for table in ("documents", "sketches"):
            run.state.write(run.manifest().files(table)[0], b"damaged")
        report = parejas.mine(f"{site.url}/all.jsonl?key={token}", out, client=cluster.client)
        with get_client(sync_client=True) as prefect:
            recorded = repr(
                [
                    prefect.read_flow_runs(sort=FlowRunSort.START_TIME_DESC),
                    prefect.read_logs(sort=LogSort.TIMESTAMP_DESC),
                    prefect.read_artifacts(sort=ArtifactSort.CREATED_DESC),
                ]
            )

    assert "Made damaged files again: sketches" in report.increment.notes
    assert pq.read_table(io.BytesIO(run.storage.read(PAIRS_FILE))).to_pylist() == pairs_in(demo[0])
    assert {n for n in run.state.listing() if n.startswith(("shards", "work"))} == {
        *run.manifest().files()
    }
    assert "nothing new" in command("mine", first, "--out", out).stderr
    [file] = parejas.export(out, tmp_path / "a.parquet").files
    assert pq.read_table(file).to_pylist() == pairs_in(demo[0])

    assert "all.jsonl" in recorded
    stored = repr([run.storage.read(name) for name in run.storage.listing()])
    shown = stored + recorded + "".join(capfd.readouterr())
    assert token not in shown
    assert keys["AWS_SECRET_ACCESS_KEY"] not in shown


def test_a_live_lock_refuses_a_second_run_and_a_dead_one_lapses(keys, monkeypatch):
    monkeypatch.setattr(lease, "LAPSE_SECONDS", 4)
    storage = storage_at("s3://runs/dead")
    with subprocess.Popen([sys.executable, "-c", HOLDER], stdout=subprocess.PIPE) as holder:
        try:
            assert holder.stdout.readline() == b"held\n"
            with pytest.raises(Busy), storage.locked("lock", wait=False):
                pass
        finally:
            holder.kill()
    with storage.locked("lock", wait=False) as require_held:
        require_held()
        storage.write("lock", b"taken over while this process stood still")
        with pytest.raises(ParejasError, match="Another run took over"):
            require_held()
    assert storage.read("lock")


def test_an_error_of_the_server_names_the_run(keys):
    with pytest.raises(ParejasError, match=r"s3://runs/odd failed: .*PutObject"):
        storage_at("s3://runs/odd").write("x" * 2000, b"")


@pytest.mark.parametrize(
    ("out", "environment", "message"),
    [
        ("s3://absent/run", {}, "There is no bucket absent"),
        ("s3://runs/run", {"AWS_SECRET_ACCESS_KEY": "wrong-secret"}, "refuses us"),
        ("s3://key:wrong-secret@runs/run", {}, "must not hold keys"),
        ("s3://runs/taken", {}, "is not a parejas run"),
        ("gs://runs/run", {}, "not under gs://"),
    ],
)
def test_storage_that_cannot_be_used_is_named(keys, monkeypatch, out, environment, message):
    storage_at("s3://runs/taken").write("thesis.txt", b"mine")
    with monkeypatch.context() as patch:
        for name, value in environment.items():
            patch.setenv(name, value)
        S3FileSystem.clear_instance_cache()
        with pytest.raises(InputError, match=message) as refusal:
            parejas.mine(EXAMPLE, out)
    S3FileSystem.clear_instance_cache()
    assert "wrong-secret" not in str(refusal.value)

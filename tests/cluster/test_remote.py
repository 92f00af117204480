"""Runs on `dask scheduler` and `dask worker` processes, each in a network of its own."""

import asyncio
import contextlib
import importlib
import json
import os
import shutil
import socket
import ssl
import stat
import subprocess
import time
from functools import partial
from pathlib import Path

import pytest
from distributed import Client, Security
from distributed.comm import connect, listen

import parejas
from parejas import InputError, ParejasError
from tests import parts
from tests.support import EXAMPLE, FIRE, PAREJAS, command, pairs_in, read_until, wait_until


@pytest.fixture(scope="module")
def places(on_server):
    with parts.hosts(3) as own:
        yield own


@pytest.fixture
def dask(tmp_path, places):
    with parts.dask_cluster(tmp_path, places) as own:
        yield own


def test_workers_join_and_leave_in_mid_run(dask, demo, tmp_path):
    mining = [PAREJAS, "mine", EXAMPLE, "--out", tmp_path / "run", "--scheduler", dask.address]
    with subprocess.Popen(
        mining, env=dask.environment, stderr=subprocess.PIPE, text=True
    ) as driver:
        try:
            read_until(driver, "Waiting for a worker")
            first = dask.add_worker("first", 1)
            read_until(driver, "gate")
            parts.kill(first)
            dask.add_worker("second", 2)
            assert driver.wait(120) == 0, driver.stderr.read()
        finally:
            driver.kill()
    assert pairs_in(tmp_path / "run") == pairs_in(demo[0])

    (tmp_path / "pairs.txt").write_text("\t".join(FIRE), "utf-8")
    with dask.client() as client:
        [answers] = parejas.score_files(tmp_path / "pairs.txt", tmp_path, client=client)
    assert float(answers.read_text().split()[0]) == parejas.score([FIRE])[0].score


def test_a_client_without_our_certificate_is_refused(dask, tmp_path):
    dask.client().close()
    with pytest.raises(OSError):
        dask.client(parejas.certificates(tmp_path / "foreign")[2])
    with pytest.raises(OSError):
        Client(dask.address.replace("tls", "tcp"), timeout=1)
    stranger = ssl.create_default_context()
    stranger.check_hostname, stranger.verify_mode = False, ssl.CERT_NONE
    line = stranger.wrap_socket(socket.create_connection((dask.places[0][0], dask.port), 10))
    with line, pytest.raises(ssl.SSLError):
        line.recv(1)
    with pytest.raises(InputError, match="needs a certificate"):
        parejas.mine(EXAMPLE, tmp_path / "run", scheduler=dask.address, progress=False)


def test_certificates_are_private_and_never_replaced(tmp_path):
    assert command("certificates", tmp_path).returncode == 0
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    assert [stat.S_IMODE(file.stat().st_mode) for file in before] == [0o600] * 3
    assert all(data.count(b"BEGIN PRIVATE KEY") == 1 for data in before.values())
    with pytest.raises(InputError, match="a cluster may be using it"):
        parejas.certificates(tmp_path)
    parejas.certificates(tmp_path, keep=True)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_an_unfit_worker_is_named_at_the_start(dask, export, tmp_path):
    other = shutil.copytree(Path(parejas.__file__).parent, tmp_path / "other/parejas")
    (other / "errors.py").write_text((other / "errors.py").read_text() + "# changed\n")
    cache = tmp_path / "cache/models" / export.folder.name
    shutil.copytree(export.folder, cache, copy_function=os.symlink)
    facts = json.loads((cache / "export.json").read_text()) | {"backend": "another"}
    (cache / "export.json").unlink()
    (cache / "export.json").write_text(json.dumps(facts))
    unfit = {
        "old": ({"PYTHONPATH": str(other.parent)}, r"has parejas 0.*, and the driver has"),
        "odd": ({"PAREJAS_CACHE": str(tmp_path / "cache")}, "cannot run the run's model.*another"),
        # To each process, this path is its own folder.
        "blind": ({}, "cannot use the run's storage: it does not see"),
    }
    with dask.client() as client, contextlib.chdir(tmp_path / "other"):
        for name, (environment, message) in unfit.items():
            nanny = dask.add_worker(name, 1, **environment)
            out = "/proc/self/cwd/run" if name == "blind" else tmp_path / "run"
            with pytest.raises(InputError, match=f"The worker {name} at tls://.* {message}"):
                parejas.mine(EXAMPLE, out, client=client, progress=False)
            parts.kill(nanny)
            wait_until(lambda: not client.nthreads())
        with pytest.raises(ParejasError, match="has had no worker for 1 s"):
            parejas.mine(EXAMPLE, tmp_path / "run", client=client, worker_wait=1, progress=False)


def test_a_write_to_a_dead_peer_spares_the_other_connections():
    async def trial():
        security, arrived = Security.temporary(), asyncio.Queue()
        async with listen(
            "tls://127.0.0.1", arrived.put, **security.get_listen_args("scheduler")
        ) as door:
            reach = partial(connect, door.contact_address, **security.get_connection_args("client"))
            (dead, to_dead), (live, to_live) = [(await reach(), await arrived.get()) for _ in "ab"]
            dead.abort()
            time.sleep(0.1)  # The event loop must not notice before the write does.
            with pytest.raises(OSError):
                for _ in range(3):
                    await to_dead.write("anyone there?")
            reading = asyncio.create_task(to_live.read())
            await asyncio.sleep(0)
            await live.write("still here")
            assert await reading == "still here"
            live.abort(), to_live.abort()

    importlib.import_module("parejas.cluster.running")
    asyncio.run(trial())

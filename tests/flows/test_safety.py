"""What a run starts, who can reach it, and what it leaves behind."""

import json
import os
import signal
import socket
import ssl
import subprocess
import sys

import httpx
import psutil
import pytest
from distributed import Client
from prefect import get_client
from prefect.settings import PREFECT_API_AUTH_STRING, PREFECT_API_URL, temporary_settings

from parejas import ParejasError, telemetry
from parejas.cluster.local import local_cluster, worker_layout
from parejas.flows.recording import in_flow
from parejas.flows.server import prefect_server
from tests.support import EXAMPLE, PAREJAS, alive, command, pairs_in, wait_until

# No `if __name__ == "__main__"`, and inside an event loop as in a notebook.
SCRIPT = """
import asyncio, json, logging, os, sys, psutil, parejas
print("started")
own = logging.getLogger("own")
own.addHandler(logging.FileHandler("own.log", "w"))
async def cell():
    return [parejas.mine(sys.argv[1], out, progress=False).pairs.kept for out in ("one", "two")]
counts = asyncio.run(cell())
own.warning("mined")
watched = ["OMP_NUM_THREADS", "PYTHONHASHSEED", "no_proxy", "PREFECT_API_URL"]
print(json.dumps({
    "pairs": counts,
    "children": len(psutil.Process().children(recursive=True)),
    "environment": [os.environ.get(name) for name in watched],
    "torch": "torch" in sys.modules,
    "root handlers": len(logging.getLogger().handlers),
}))
"""


@pytest.fixture
def started_here():
    """Gives the processes that the test has started, without those that other tests share."""
    earlier = set(psutil.Process().children())

    def new():
        own = set(psutil.Process().children()) - earlier
        return [*own, *(below for child in own for below in child.children(recursive=True))]

    return new


def listening(processes):
    connections = [c for process in alive(processes) for c in process.net_connections()]
    return [c.laddr for c in connections if c.status == psutil.CONN_LISTEN]


def test_the_cluster_listens_on_loopback_and_needs_our_key(started_here):
    with local_cluster(1) as cluster:
        assert list(cluster.run("add", [lambda threads: threads + 1])) == [(0, 2)]
        addresses = listening(started_here())
        assert {address.ip for address in addresses} == {"127.0.0.1"}

        scheduler = cluster.client.scheduler.address
        with pytest.raises(OSError):
            Client(scheduler.replace("tls", "tcp"), timeout=1)
        stranger = ssl.create_default_context()
        stranger.check_hostname, stranger.verify_mode = False, ssl.CERT_NONE
        port = int(scheduler.rsplit(":", 1)[1])
        with (
            pytest.raises(ssl.SSLError),
            stranger.wrap_socket(socket.create_connection(("127.0.0.1", port), 10)) as line,
        ):
            line.recv(1)
        page = httpx.get(cluster.client.dashboard_link.replace("status", "json/identity.json"))
        assert page.status_code == 404

        [(_, environment)] = cluster.run("environment", [lambda _: dict(os.environ)])
        assert environment.items() >= telemetry.OPT_OUTS.items() | {("OMP_NUM_THREADS", "1")}
        assert environment["PYTHONHASHSEED"] == "6640"
    assert not alive(started_here())


@pytest.mark.parametrize("wanted", [None, 1, 2, 3, 1000])
def test_threads_never_outnumber_cores(wanted):
    workers, threads = worker_layout(wanted)
    assert 1 <= workers * threads <= os.cpu_count()


def test_the_private_server_needs_our_password_and_a_profile_that_names_it_is_used(
    tmp_path, started_here
):
    with prefect_server():
        url, password = PREFECT_API_URL.value(), PREFECT_API_AUTH_STRING.value()
        assert {address.ip for address in listening(started_here())} == {"127.0.0.1"}
        assert httpx.post(f"{url}/flows/", json={"name": "intruder"}).status_code == 401

        profile = (
            f'active = "mine"\n[profiles.mine]\nPREFECT_API_URL = "{url}"\n'
            f'PREFECT_API_AUTH_STRING = "{password}"\n'
        )
        (tmp_path / "profiles.toml").write_text(profile)
        environment = os.environ | {"PREFECT_HOME": str(tmp_path)}
        result = command("mine", EXAMPLE, "--out", tmp_path / "run", env=environment)
        assert result.returncode == 0, result.stderr
        with get_client(sync_client=True) as client:
            [flow_run] = client.read_flow_runs()
        assert flow_run.state.is_completed()
        assert flow_run.parameters["corpora"] == [str(EXAMPLE)]
        assert (tmp_path / "profiles.toml").read_text() == profile


def test_a_server_that_is_down_is_reported_without_its_address():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://user:secret@127.0.0.1:{deaf.getsockname()[1]}/api"
        with (
            temporary_settings({PREFECT_API_URL: url}),
            pytest.raises(ParejasError, match="does not answer: ConnectError") as failure,
        ):
            in_flow("unreported", int)
    assert "secret" not in str(failure.value)


def test_a_script_mines_twice_and_is_left_as_it_was(tmp_path, demo):
    (tmp_path / "script.py").write_text(SCRIPT)
    with socket.create_server(("127.0.0.1", 0)) as closed:
        proxy = f"http://127.0.0.1:{closed.getsockname()[1]}"
    watched = ("OMP_NUM_THREADS", "PYTHONHASHSEED", "no_proxy", "NO_PROXY")
    environment = {k: v for k, v in os.environ.items() if k not in watched} | {"http_proxy": proxy}
    script = [sys.executable, "script.py", EXAMPLE]
    result = subprocess.run(script, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    started, outcome = result.stdout.splitlines()
    assert started == "started"
    assert json.loads(outcome) == {
        "pairs": [len(pairs_in(demo[0]))] * 2,
        "children": 0,
        "environment": [None] * 4,
        "torch": False,
        "root handlers": 0,
    }
    assert (tmp_path / "own.log").read_text() == "mined\n"


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT], ids=lambda how: how.name)
def test_nothing_outlives_a_run_that_is_stopped(tmp_path, export, how):
    (scratch := tmp_path / "tmp").mkdir()
    mining = [PAREJAS, "mine", EXAMPLE, "--out", tmp_path / "run"]
    with subprocess.Popen(
        mining,
        env=os.environ | {"TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as driver:
        next(line for line in driver.stderr if line.startswith("read"))
        helpers = psutil.Process(driver.pid).children(recursive=True)
        driver.send_signal(how)
        said = driver.stderr.read()
    assert len(helpers) >= 3
    assert driver.returncode != 0
    assert "Traceback" not in said
    wait_until(lambda: not alive(helpers), seconds=30)
    assert not (tmp_path / "run/pairs").exists()
    assert not list(scratch.glob("parejas*"))

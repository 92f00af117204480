"""The Compose file, validated, and its services run as plain processes. No image is built."""

import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from benchmarks.schedule import Prefect
from tests import parts
from tests.support import EXAMPLE, ROOT, pairs_in, wait_until

SECRETS = {"POSTGRES_PASSWORD": "forthedatabase", "PREFECT_PASSWORD": "fortheserver"}


def compose(**environment):
    command = [parts.program("docker-compose"), "--file", ROOT / "docker/compose.yaml"]
    command += ["--env-file", ROOT / "docker/example.env", "config", "--format", "json"]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


@pytest.fixture
def services(tmp_path):
    (tmp_path / "corpus").mkdir()
    result = compose(**SECRETS, CORPUS=str(tmp_path / "corpus"), CRON="0 0 29 2 *")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)["services"]


def test_it_has_no_default_password_publishes_on_loopback_and_is_not_root(services):
    assert "Set it in docker/.env" in compose().stderr
    ports = [port for own in services.values() for port in own.get("ports", [])]
    assert {port["host_ip"] for port in ports} == {"127.0.0.1"}
    assert {own["image"] for own in services.values()} == {"parejas", "postgres:18"}

    dockerfile = (ROOT / "docker/Dockerfile").read_text()
    assert int(re.findall(r"(?m)^USER (\d+)", dockerfile)[-1]) > 0
    assert set(re.findall(r"FROM python:([\d.]+)", dockerfile)) == {
        (ROOT / ".python-version").read_text().strip()
    }
    copied = [
        name for line in re.findall(r"(?m)^COPY ([^-].*) \S+$", dockerfile) for name in line.split()
    ]
    let_in = re.findall(r"(?m)^!(.+)", (ROOT / "docker/Dockerfile.dockerignore").read_text())
    assert copied == let_in
    assert all((ROOT / name).exists() for name in copied)


@contextmanager
def postgres(settings, port, log):
    """What the official image does with its environment."""
    programs = Path(parts.program("initdb", *Path("/usr/lib/postgresql").glob("*/bin"))).parent
    who = {"user": "nobody"} if os.geteuid() == 0 else {}  # It refuses to run as root.
    with tempfile.TemporaryDirectory() as folder:
        if who:
            shutil.chown(folder, **who)
        Path(folder, "password").write_text(settings["POSTGRES_PASSWORD"])
        name, options = settings["POSTGRES_USER"], {"cwd": folder, **who}
        setup = [
            programs / "initdb",
            "data",
            "-U",
            name,
            "--pwfile=password",
            "-A",
            "scram-sha-256",
            "-E",
            "UTF8",
            "-N",
        ]
        subprocess.run(setup, check=True, capture_output=True, **options)
        single = [programs / "postgres", "--single", "-D", "data", "postgres"]
        subprocess.run(
            single,
            input=f"create database {name}".encode(),
            check=True,
            capture_output=True,
            **options,
        )
        server = [
            programs / "postgres",
            "-D",
            "data",
            "-p",
            port,
            "-h",
            "127.0.0.1",
            "-k",
            folder,
            "-F",
        ]
        with parts.started(server, log, **options) as process:
            try:
                yield programs
            finally:
                process.send_signal(signal.SIGQUIT)
                process.wait(30)


def test_the_services_mine_the_corpus(services, demo, tmp_path):
    ports = {usual: str(parts.free_port()) for usual in ("5432", "4200", "8786")}

    def here(text):
        text = re.sub(r"(?<![\w/])/(keys|runs|cache|corpus)\b", rf"{tmp_path}/\1", text)
        text = re.sub(r"(?<=[@/])(postgres|prefect|scheduler)(?=:\d)|0\.0\.0\.0", "127.0.0.1", text)
        return re.sub(r"(?:^|(?<=:))(5432|4200|8786)\b", lambda port: ports[port[0]], text)

    path = {"PATH": f"{parts.BIN}{os.pathsep}{os.environ['PATH']}", "no_proxy": "127.0.0.1"}
    shared = (
        os.environ
        | path
        | {"PREFECT_HOME": str(tmp_path), "DASK_TEMPORARY_DIRECTORY": str(tmp_path)}
    )

    def start(name):
        own = {key: here(value) for key, value in services[name].get("environment", {}).items()}
        command, log = map(here, services[name]["command"]), tmp_path / f"{name}.log"
        return running.enter_context(parts.started(command, log, env=shared | own, cwd=tmp_path))

    def healthy(name):
        check = list(map(here, services[name]["healthcheck"]["test"][1:]))
        wait_until(lambda: not subprocess.run(check, env=shared, capture_output=True).returncode)

    shutil.copy(EXAMPLE, tmp_path / "corpus")
    with ExitStack() as running:
        database = postgres(services["postgres"]["environment"], ports["5432"], tmp_path / "db.log")
        shared["PATH"] += f"{os.pathsep}{running.enter_context(database)}"
        healthy("postgres")
        start("prefect")
        assert start("certificates").wait() == 0
        for name in ["scheduler", *["worker"] * services["worker"]["scale"]]:
            start(name)
        healthy("prefect")
        schedule = start("schedule")
        prefect = Prefect(here("http://prefect:4200"), f"parejas:{SECRETS['PREFECT_PASSWORD']}")
        prefect.run()
        wait_until(lambda: set(prefect.states()) - {"Pending", "Running"})
        assert prefect.states() == ["Completed"], (tmp_path / "schedule.log").read_text()
        schedule.terminate()
        assert schedule.wait(30) == 0
    assert pairs_in(tmp_path / "runs/news") == pairs_in(demo[0])
    logs = "".join(file.read_text() for file in tmp_path.glob("*.log"))
    assert not any(secret in logs for secret in SECRETS.values())

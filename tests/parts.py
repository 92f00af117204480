"""Real servers for tests and benchmarks: Dask with TLS, S3, and networks for them to live in."""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
import pytest
from distributed import Client, Security

import parejas
from tests.support import wait_until

BIN = Path(sys.executable).parent
QUIET = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def require(found, name):
    """CI installs all that the tests need. Elsewhere a test without it is skipped."""
    if not found and not os.environ.get("CI"):
        pytest.skip(f"needs {name}")
    assert found, f"{name} is not installed"


def program(name, *folders):
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *map(str, folders)]))
    require(found, name)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def answers(host, port):
    with suppress(OSError), socket.create_connection((host, port), 1):
        return True
    return False


def kill(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


@contextmanager
def started(command, log, **options):
    """A process in a group of its own, which ends with the block."""
    with log.open("a") as output:
        process = subprocess.Popen(
            list(map(str, command)), stdout=output, stderr=output, start_new_session=True, **options
        )
    try:
        yield process
    finally:
        kill(process)


def succeeds(*command):
    found = shutil.which(command[0])
    return bool(found) and subprocess.run(command, capture_output=True).returncode == 0


@contextmanager
def hosts(count):
    """Each host's address, and the command prefix that runs there.

    They are network namespaces on one bridge where the system allows, and else all loopback.
    """
    name, net = f"pj{secrets.token_hex(3)}", f"198.18.{secrets.randbelow(256)}"  # RFC 2544's range
    with ExitStack() as undo:
        if not succeeds("ip", "link", "add", name, "type", "bridge"):
            yield [("127.0.0.1", [])] * count
            return
        undo.callback(succeeds, "ip", "link", "delete", name)
        steps = [f"address add {net}.1/24 dev {name}", f"link set {name} up"]
        for n in range(2, count + 2):
            undo.callback(succeeds, "ip", "netns", "delete", own := f"{name}-{n}")
            steps += [
                f"netns add {own}",
                f"link add {own} type veth peer name eth0 netns {own}",
                f"link set {own} master {name} up",
                f"-n {own} address add {net}.{n}/24 dev eth0",
                f"-n {own} link set eth0 up",
                f"-n {own} link set lo up",
            ]
        for step in steps:
            subprocess.run(["ip", *step.split()], check=True)
        yield [(f"{net}.{n}", ["ip", "netns", "exec", f"{name}-{n}"]) for n in range(2, count + 2)]


class Dask:
    """`dask scheduler` on the first host, and `dask worker` on any."""

    def __init__(self, folder, places, cleanup):
        self.folder, self.places, self._cleanup = folder, places, cleanup
        self.port = free_port()
        self.address = f"tls://{places[0][0]}:{self.port}"
        parejas.certificates(folder / "keys")
        self.environment = os.environ | {"DASK_CONFIG": str(folder / "keys/client.yaml")}
        self.environment["DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT"] = "5s"
        self.start_scheduler()

    def _start(self, role, place, *arguments, **environment):
        address, prefix = self.places[place]
        command = [*prefix, BIN / "dask", role, *arguments, "--host", address, *QUIET]
        environment |= {"DASK_CONFIG": str(self.folder / f"keys/{role}.yaml")}
        environment |= {"DASK_TEMPORARY_DIRECTORY": str(self.folder)}
        log = self.folder / f"{role}.log"
        return self._cleanup.enter_context(
            started(command, log, env=os.environ | environment, cwd=self.folder)
        )

    def start_scheduler(self):
        self.scheduler = self._start("scheduler", 0, "--port", self.port)
        wait_until(lambda: answers(self.places[0][0], self.port))

    def add_worker(self, name, place=0, **environment):
        """Returns its nanny, once it has joined."""
        log = self.folder / "scheduler.log"
        joined = log.read_text().count("Register worker")
        arguments = [self.address, "--name", name, "--nthreads", 1]
        nanny = self._start("worker", place, *arguments, **environment)
        wait_until(lambda: log.read_text().count("Register worker") > joined)
        return nanny

    def client(self, keys=None):
        """With our authority, and our client's certificate or that of the file `keys`."""
        ours, own = (
            json.loads(Path(file).read_text())["distributed"]["comm"]["tls"]
            for file in (self.environment["DASK_CONFIG"], keys or self.environment["DASK_CONFIG"])
        )
        cert, key = own["client"].values()
        security = Security(tls_ca_file=ours["ca-file"], tls_client_cert=cert, tls_client_key=key)
        return Client(self.address, security=security, timeout=2, set_as_default=False)


@contextmanager
def dask_cluster(folder, places):
    with ExitStack() as cleanup:
        yield Dask(folder, places, cleanup)


def workers_of(pid):
    """The processes that do the work, below a nanny or a driver."""
    found = []
    for process in psutil.Process(pid).children(recursive=True):
        with suppress(psutil.Error):
            command = process.cmdline()
            forked = "forkserver" in " ".join(command) and command == process.parent().cmdline()
            found += [process] * (forked or "--multiprocessing-fork" in command)
    return found


@contextmanager
def s3_server(folder):
    """MinIO with a bucket named runs. Gives the environment that reaches it."""
    from s3fs import S3FileSystem

    port, key, secret = free_port(), "parejas", secrets.token_hex(16)
    keys = {"MINIO_ROOT_USER": key, "MINIO_ROOT_PASSWORD": secret, "HOME": str(folder)}
    keys |= {"MINIO_BROWSER": "off", "MINIO_UPDATE": "off"}
    command = [program("minio"), "server", folder / "objects", "--address", f"127.0.0.1:{port}"]
    with started(command, folder / "minio.log", env=os.environ | keys):
        endpoint = f"http://127.0.0.1:{port}"
        wait_until(lambda: "API:" in (folder / "minio.log").read_text())
        S3FileSystem(key=key, secret=secret, endpoint_url=endpoint).mkdir("runs")
        yield {
            "AWS_ACCESS_KEY_ID": key,
            "AWS_SECRET_ACCESS_KEY": secret,
            "AWS_ENDPOINT_URL": endpoint,
            "AWS_EC2_METADATA_DISABLED": "true",
            "no_proxy": "127.0.0.1",
        }


@contextmanager
def small_disk(folder, megabytes):
    folder.mkdir(exist_ok=True)
    if not succeeds("mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "none", str(folder)):
        pytest.skip("may not mount a small disk")
    try:
        yield folder
    finally:
        succeeds("umount", "--lazy", str(folder))


def fill(disk):
    """Returns the file that has taken all the room."""
    with suppress(OSError), (disk / "ballast").open("wb", buffering=0) as file:
        while True:
            file.write(bytes(1 << 20))
    return disk / "ballast"


POISON = "Esta frase hace caer la biblioteca que detecta el idioma, y con ella su proceso."


def poisoned(folder):
    """An environment in which the language detector crashes on `POISON`, as native code can."""
    (folder / "poison").mkdir(exist_ok=True)
    (folder / "poison/sitecustomize.py").write_text(
        "import os, pycld2\n"
        "def detect(text, real=pycld2.detect, **options):\n"
        f"    return os.kill(os.getpid(), 9) if {POISON!r} in text else real(text, **options)\n"
        "pycld2.detect = detect\n"
    )
    paths = [str(folder / "poison"), *filter(None, [os.environ.get("PYTHONPATH")])]
    return {"PYTHONPATH": os.pathsep.join(paths)}

import contextvars
import importlib.util
import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

import parejas
from parejas.similarity.scorer import load_scorer
from tests.parts import program, require
from tests.support import DATA, EXAMPLE, ROOT, command

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# Tests must not report to the developer's own Prefect server.
PREFECT_HOME = tempfile.TemporaryDirectory()
os.environ["PREFECT_HOME"] = PREFECT_HOME.name
os.environ.pop("PREFECT_API_URL", None)
os.environ["XDG_STATE_HOME"] = PREFECT_HOME.name
# Without keys, the S3 client would ask a cloud's metadata service for some.
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"


@pytest.fixture(scope="session")
def export():
    return load_scorer("fast").encoders[0]


@pytest.fixture(scope="session")
def data():
    if not DATA.exists():
        pytest.skip("needs ../shared/data")
    return DATA


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("google-chrome") or program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="session")
def tagger():
    """The folder that holds the package of spaCy's small English model."""
    spec = importlib.util.find_spec("en_core_web_sm")
    folder = Path(spec.origin).parents[1] if spec else ROOT / ".tools" / "tagger"
    require(folder.exists(), "en_core_web_sm")
    return folder


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The example corpus, mined by the command: the run's folder and the finished process."""
    run = tmp_path_factory.mktemp("demo") / "run"
    result = command("mine", EXAMPLE, "--out", run)
    assert result.returncode == 0, result.stderr
    return run, result


@pytest.fixture(scope="session")
def _server():
    """The settings of one Prefect server for all the tests, which saves seconds in each run."""
    from prefect.settings import PREFECT_API_AUTH_STRING, PREFECT_API_URL

    from parejas.flows.server import prefect_server

    apart, server = contextvars.copy_context(), prefect_server()
    apart.run(server.__enter__)
    yield {own: apart.run(own.value) for own in (PREFECT_API_URL, PREFECT_API_AUTH_STRING)}
    apart.run(server.__exit__, None, None, None)


@pytest.fixture(scope="module")
def on_server(_server):
    """Flows report to that server, here and in child processes."""
    from prefect.settings import temporary_settings

    with temporary_settings(_server), pytest.MonkeyPatch.context() as patch:
        for setting, value in _server.items():
            patch.setenv(setting.name, value)
        yield


@pytest.fixture(scope="session")
def _cluster():
    from parejas.cluster.local import local_cluster

    with local_cluster(2) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def mine(tmp_path_factory, _cluster, on_server):
    """Mines into a new folder, on a cluster that the tests share."""

    def run(corpora, out=None, **options):
        out = out or tmp_path_factory.mktemp("run")
        where = {} if options.keys() & {"workers", "scheduler"} else {"client": run.client}
        return out, parejas.mine(corpora, out, **{"progress": False} | where | options)

    run.client = _cluster.client
    return run

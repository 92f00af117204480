"""The wheel works by itself: outside the checkout, and without a network."""

import os
import subprocess
import sys

import pytest

from tests.parts import require, succeeds
from tests.support import EXAMPLE, ROOT, texts_in

OFFLINE = ["unshare", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "offline"]
FROM_GIT = pytest.param(f"git+{ROOT.as_uri()}", marks=pytest.mark.slow, id="git")


@pytest.fixture(scope="module", params=[pytest.param(ROOT, id="folder"), FROM_GIT])
def installed(tmp_path_factory, request):
    folder = tmp_path_factory.mktemp("wheel")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"]
    subprocess.run([*pip, "--target", folder, request.param], check=True, capture_output=True)
    return folder


@pytest.fixture
def offline(installed, tmp_path):
    require(succeeds(*OFFLINE, "true"), "a network namespace")
    environment = {name: own for name, own in os.environ.items() if "PREFECT_API" not in name}

    def run(*arguments):
        return subprocess.run(
            [*OFFLINE, sys.executable, *arguments],
            cwd=tmp_path,
            env=environment | {"PYTHONPATH": str(installed)},
            capture_output=True,
            text=True,
        )

    assert run("-c", "import parejas; print(parejas.__file__)").stdout.startswith(str(installed))
    return run


def test_it_holds_every_weight_and_template(installed):
    def files(folder):
        found = (file for file in (folder / "parejas").rglob("*.*") if file.suffix != ".pyc")
        return {file.relative_to(folder): file.stat().st_size for file in found}

    assert files(installed) == files(ROOT / "src")
    assert sum(files(installed).values()) < 25_000_000


@pytest.mark.slow
def test_once_the_model_is_fetched_it_mines_offline(offline, demo, tmp_path):
    result = offline("-m", "parejas", "mine", EXAMPLE, "--out", "run")
    assert result.returncode == 0, result.stderr
    assert texts_in(tmp_path / "run") == texts_in(demo[0])


@pytest.mark.slow
def test_a_model_that_cannot_be_fetched_is_named(offline):
    result = offline("-m", "parejas", "score", ROOT / "examples/pares.tsv", "--model", "no/model")
    assert result.returncode == 2 and "Cannot load the model no/model" in result.stderr

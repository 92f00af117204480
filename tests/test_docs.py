"""The manual's examples work as written."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import PAREJAS, ROOT, pairs_in

pytestmark = pytest.mark.usefixtures("on_server")


@pytest.mark.parametrize(
    "page",
    [
        *("scoring", "evaluation", "fitting", "corpora", "exporting", "increments", "clusters"),
        *("mining", "labels", "lexical", "settings"),
    ],
)
def test_the_examples_of_a_page_run(tmp_path, page, request):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    environment = os.environ | {"PATH": f"{Path(PAREJAS).parent}{os.pathsep}{os.environ['PATH']}"}
    if page == "lexical":
        environment["PYTHONPATH"] = str(request.getfixturevalue("tagger"))
    text = (ROOT / "docs" / f"{page}.md").read_text("utf-8")
    examples = re.findall(r"```(sh|python)\n(.*?)```", text, re.DOTALL)
    assert examples
    for language, code in examples:
        shell = ["sh", "-ec"] if language == "sh" else [sys.executable, "-c"]
        result = subprocess.run([*shell, code], cwd=tmp_path, env=environment, capture_output=True)
        assert result.returncode == 0, result.stderr


def test_the_readme_shows_what_the_demo_gives(demo):
    (run, process), readme = demo, (ROOT / "README.md").read_text("utf-8")
    shown = re.search(r"\$ make demo.*?\n(.*?)```", readme, re.DOTALL)[1]
    assert process.stdout.startswith(shown)
    scores = {frozenset((p["sentence1"], p["sentence2"])): p["score"] for p in pairs_in(run)}
    rows = re.findall(r"^\| (\d\.\d\d) \| (.*?) \| (.*?) \|$", readme, re.MULTILINE)
    assert rows
    for score, *pair in rows:
        assert scores[frozenset(pair)] == pytest.approx(float(score), abs=0.05)

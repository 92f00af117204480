import re
import tomllib
from typing import get_type_hints

import pytest

from parejas import InputError
from parejas.api.mining import Options
from parejas.settings import Settings
from tests.support import ROOT, command

EXAMPLE_CONFIG = ROOT / "config" / "parejas.toml"


def test_the_example_file_holds_the_defaults():
    assert Settings.load({}, EXAMPLE_CONFIG) == Settings()


def test_every_setting_is_in_the_example_file_the_api_and_the_command():
    uncommented = re.sub(r"(?m)^# (\w+ = )", r"\1", EXAMPLE_CONFIG.read_text())
    assert set(tomllib.loads(uncommented)) == set(Settings.model_fields)
    assert get_type_hints(Options).keys() == Settings.model_fields.keys()
    usage = command("mine", "--help").stdout
    assert all(f"--{name.replace('_', '-')}" in usage for name in Settings.model_fields)


def test_options_override_the_file(tmp_path):
    (tmp_path / "a.toml").write_text("min_score = 2\nrecall = 0.9\n", "utf-8-sig")
    assert Settings.load({"recall": 0.8}, tmp_path / "a.toml") == Settings(min_score=2, recall=0.8)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("min-scor = 3", "line 2: There is no setting min-scor. Did you mean min_score?"),
        ("[gate]", "line 2: There is no setting gate"),
        ("min_score = 5", "line 2: min_score cannot be 5"),
        ("min_score = nan", "line 2: min_score cannot be nan"),
        ("workers = true", "line 2: workers cannot be True"),
        ("min_score = 2,5", "not valid TOML.*line 2"),
    ],
)
def test_a_bad_setting_is_named_with_its_line(tmp_path, line, message):
    (tmp_path / "a.toml").write_text(f"recall = 0.9\n{line}\n")
    with pytest.raises(InputError, match=f"a.toml.*{message}"):
        Settings.load({}, tmp_path / "a.toml")

import inspect
import subprocess
import sys

import pytest

import parejas
from parejas import InputError
from parejas.cli.main import main
from tests.support import RELATED


def test_the_program_starts_without_its_libraries():
    code = "import sys, parejas.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "parejas.api.lexical" in loaded
    assert not {"dask", "numpy", "prefect", "pyarrow", "pydantic"}.intersection(loaded)


def test_a_repeated_option_adds_to_its_list(monkeypatch):
    asked = {}
    monkeypatch.setattr(parejas, "lexical_train", lambda **options: asked.update(options))
    main(["lexical", "train", "gold", "--out", "x", "--wordnet", "a", "b", "--wordnet", "c"])
    assert asked["wordnet"] == ["a", "b", "c"]


def test_a_calls_signature_can_be_inspected():
    assert inspect.signature(parejas.labels_export).return_annotation.__name__ == "Batch"


@pytest.mark.parametrize("columns", [["1"], "12"])
def test_columns_are_named_in_twos(tmp_path, columns):
    with pytest.raises(InputError, match="--columns needs two columns"):
        parejas.score_files(RELATED, tmp_path, scorers="lexical", columns=columns)

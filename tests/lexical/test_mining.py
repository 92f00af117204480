import subprocess
import sys

import pytest

import parejas
from parejas.lexical.alignment import Sentence, substitutions
from parejas.similarity.encoder import load_encoder
from tests.support import write_jsonl


@pytest.mark.parametrize(
    ("one", "two", "expected"),
    [
        ("La empresa cerró la fábrica.", "La compañía cerró la fábrica.", ("empresa", "compañía")),
        (
            "Gastan mucho dinero en luz.",
            "Gastan un montón de dinero en luz.",
            ("mucho", "un montón de"),
        ),
        ("Los agentes aprecian que llueve.", "Los agentes apreciaron que llueve.", None),
        ("El tren llegó ayer a Lugo.", "El tren llegó hoy a Vigo.", None),
        ("Dice que pide más agua.", "Dice que solicitaron más agua.", None),
        ("🙂", "Una frase.", None),
    ],
)
def test_phrases_that_fill_one_gap_are_found(export, one, two, expected):
    encoded = dict(load_encoder(export, 1).encode([one, two]))
    found = substitutions(Sentence(one, encoded[0]), Sentence(two, encoded[1]))
    assert [own[:2] for own in found if own.sure] == [expected] * bool(expected)


def test_a_run_gives_a_table_with_counts_relations_and_examples(mine, tmp_path):
    texts = [
        "Según los sindicatos, la empresa despedirá a parte de la plantilla tras el verano.",
        "Pasado el verano, la compañía despedirá a varios empleados, dicen los sindicatos.",
        "Los vecinos denuncian que la compañía vierte residuos al río desde hace años.",
        "Desde hace años la empresa vierte sus desechos en el río, según la denuncia vecinal.",
    ]
    corpus = write_jsonl(tmp_path / "a.jsonl", [{"id": n, "text": t} for n, t in enumerate(texts)])
    run, _ = mine(corpus, keep_doubtful=True)
    [row] = parejas.lexical_mine(run, min_count=2, client=mine.client).rows.to_pylist()
    assert (row["phrase1"], row["phrase2"], row["count"]) == ("compañía", "empresa", 2)
    assert row["relation"] == "equivalent" and not row["doubtful"]
    assert "compañía" in row["example1"] and "empresa" in row["example2"]


def test_the_main_job_imports_none_of_it():
    code = (
        "import sys, parejas.cli.main, parejas.flows.run, parejas.flows.mining; print(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True
    ).stdout.split()
    assert "parejas.stages.search" in loaded
    extra = ("parejas.labels", "parejas.lexical", *set(parejas.extras.LIBRARIES) - {"pandas"})
    assert not [name for name in loaded if name.startswith(extra)]

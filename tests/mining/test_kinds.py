import pytest
from hypothesis import given
from hypothesis import strategies as st

from parejas.mining.kinds import pair_kind
from tests.support import cases


@pytest.mark.parametrize("case", cases("pair-kinds.jsonl"), ids=lambda case: case["kind"])
def test_kinds_in_either_order(case):
    assert pair_kind(case["sentence1"], case["sentence2"]) == case["kind"]
    assert pair_kind(case["sentence2"], case["sentence1"]) == case["kind"]


def test_capitals_do_not_make_two_headlines_one_template():
    assert pair_kind("EL FUEGO YA ESTÁ CONTROLADO", "CONTROLAN POR FIN EL INCENDIO") == "paraphrase"


BASE = "El consejo aprobó ayer la reforma del puerto tras una larga reunión con los vecinos"
SPOKEN = "“No vamos a cerrar ninguna escuela rural este curso”"


@pytest.mark.parametrize(
    ("one", "two", "kind"),
    [
        (BASE, BASE.replace("ayer", "hoy").replace("larga", "tensa"), "copy"),
        (f"{BASE}, según dijo su alcalde.", f"{BASE}, ha indicado la regidora local.", "copy"),
        (BASE, "Tras una larga reunión con los vecinos, " + BASE[:44], "copy"),
        (
            "En Lugo habrá sol y 18 grados de máxima.",
            "En Soria habrá nieve y 2 grados de máxima.",
            "template",
        ),
        (
            f"{SPOKEN}, dijo la consejera.",
            f"{SPOKEN}, ha prometido esta mañana el departamento.",
            "contains",
        ),
        (
            BASE,
            "Los consejeros dieron luz verde a reformar el puerto tras oír al barrio",
            "paraphrase",
        ),
    ],
)
def test_near_copies_templates_and_shared_quotations(one, two, kind):
    assert pair_kind(one, two) == kind


WORDS = st.lists(st.sampled_from([*BASE.split(), "Lugo", "18"]), min_size=3, max_size=14)


@given(WORDS, WORDS)
def test_the_order_never_matters(one, two):
    one, two = " ".join(one), " ".join(two)
    assert pair_kind(one, two) == pair_kind(two, one)
    assert pair_kind(one, one.upper()) == "copy"

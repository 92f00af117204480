import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from parejas.similarity.conflicts.detection import CONFLICTS, find_conflicts
from parejas.similarity.words import WORD

PIECES = "no ni un mil 3 1.500 2,5 12:30 XI de a por fue visto Lima ONU subió bajó , . % ² ٣ ß"
text = st.lists(st.sampled_from(PIECES.split()) | st.text(max_size=4), max_size=12).map(" ".join)


def conflicts(one, two):
    cosines = np.zeros([max(1, len(WORD.findall(sentence))) for sentence in (one, two)])
    strengths = find_conflicts(one, two, cosines, alike=1)
    return {name for name, strength in zip(CONFLICTS, strengths, strict=True) if strength}


@given(text, text)
def test_a_text_never_conflicts_with_itself_and_order_does_not_matter(one, two):
    assert not conflicts(one, one)
    assert conflicts(one, two) == conflicts(two, one)


@pytest.mark.parametrize(
    ("frame", "one", "two", "expected"),
    [
        ("Hubo {} heridos.", "12", "catorce", "number_in_place"),
        ("Hubo {} heridos.", "20", "veinte", None),
        ("Hubo {} heridos.", "9.870", "casi diez mil", None),
        ("Costó {} euros.", "1,5 millones de", "1.500.000", None),
        ("Costó {} euros.", "900 mil", "900 millones de", "number_in_place"),
        ("Abrió en {}.", "1998", "2000", "number_in_place"),
        ("Abrió en {}.", "mayo", "junio", "number_in_place"),
        ("Es del siglo {}.", "XVIII", "dieciocho", None),
        ("Pesaba {}.", "250 kilos", "550 libras", None),
        ("Acabó {} ayer.", "1-1", "1-0", "number_in_place"),
        ("Viajó a {} ayer.", "Irán", "Irak", "name_in_place"),
        ("{} subió los impuestos.", "Uruguay", "Francia", "name_in_place"),
        ("Habló {} ayer.", "Brezhnevski", "Brezhnevsky", None),
        ("Habló {} ayer.", "el BCE", "el Banco Central Europeo", None),
        ("Lo firmó {} ayer.", "EE. UU.", "Estados Unidos", None),
        ("El juez {} la orden.", "firmó", "no firmó", "negated_word"),
        ("El juez {} que hubo fraude.", "dijo", "negó", "negated_word"),
        ("Quien no pague {} viajar.", "podrá", "no podrá", "negated_word"),
        ("{} al acto.", "No vino nadie", "Nadie vino", None),
        ("El plan {}.", "no es posible", "es imposible", None),
        ("El paro {} en abril.", "subió", "bajó", "opposite"),
        ("El paro {} en abril.", "no subió", "bajó", None),
        ("Voló {}.", "de Lima a Quito", "de Quito a Lima", "roles_in_place"),
        ("{}.", "El perro mordió al gato", "El gato mordió al perro", "roles_in_place"),
        ("El perro {} gato.", "mordió al", "fue mordido por el", "roles_in_place"),
        ("{}.", "El perro mordió al gato", "El gato fue mordido por el perro", None),
        ("{} firmaron.", "Perú y Chile", "Chile y Perú", None),
        ("{}.", "Ana se casó con Luis", "Luis se casó con Ana", None),
    ],
)
def test_a_change_of_meaning_conflicts_and_a_change_of_form_does_not(frame, one, two, expected):
    assert conflicts(frame.format(one), frame.format(two)) == {expected} - {None}

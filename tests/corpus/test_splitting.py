import pytest
from hypothesis import given
from hypothesis import strategies as st

from parejas.corpus.cleaning import normalise
from parejas.corpus.splitting import split_sentences
from tests.support import sentences_in


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dijo que no.", "Luego se fue al mar.", "Todo salió bien."],
        ["La Dra. Sol y el Sr. J. Mar llegaron a las 9.30.", "Pagaron 1.250 euros."],
        ["Viajó a EE. UU. en mayo.", "Volvió de EE. UU.", "Su familia lo esperaba."],
        ["Se fundó en el 44 a. C. junto al río.", "Ardió en el 12 d. C.", "Nadie lo rehízo."],
        ["¿Quién paga?", "¡Nadie lo sabe!", "«¿Y ahora qué?», preguntó."],
        ['Dijo: "Me voy."', "Y se fue."],
        ["ARDE UN ALMACÉN", "El fuego empezó de noche;", "Los vecinos avisaron."],
        ["Ganaron Lugo; La Rioja; y El Hierro."],
        ["12 de julio. - Dimite el ministro."],
        ["Está en datos.example.org desde ayer."],
    ],
)
def test_sentences_are_found_again_after_joining(sentences):
    assert list(split_sentences(" ".join(sentences))) == sentences


def test_glued_paragraphs_and_line_breaks_end_a_sentence():
    assert sentences_in("Un titular\r\nHubo retraso.El buque zarpó.", filtered=False) == [
        "Un titular",
        "Hubo retraso.",
        "El buque zarpó.",
    ]


def test_one_spelling_of_accents_and_spaces():
    assert normalise(" El nin\u0303o\u00a0 le\u200byo\u0301 ") == "El niño leyó"


@given(st.text('abAB .!?¿«»"\nñ1', max_size=80))
def test_splitting_loses_nothing_but_spaces(text):
    sentences = list(split_sentences(normalise(text)))
    assert all(sentences)
    assert "".join("".join(sentences).split()) == "".join(text.split())


def test_a_terminals_colour_codes_are_not_text():
    assert normalise("\x1b[1;32mHola\x1b[0m [32m]") == "Hola [32m]"


def test_a_paragraph_may_be_cut_off_after_an_opening_mark():
    assert list(split_sentences("Eso dijo el ministro.“")) == ["Eso dijo el ministro.", "“"]

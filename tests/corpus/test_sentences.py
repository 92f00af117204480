from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import parejas
from parejas.corpus.sentences import sentences_of
from tests.support import FIRE, TRAIN, cases, command, sentences_in, write_jsonl


@pytest.mark.parametrize("case", cases("sentences.jsonl"), ids=lambda case: case["why"])
def test_hard_cases(case):
    assert sentences_in(case["text"]) == case["sentences"]


@pytest.mark.parametrize(
    "text",
    [
        "MADRID, 3 (EUROPA PRESS) - {}",
        "Santiago de Chile, 4 oct (EFE).- {}",
        "Santo Domingo, RD.- {}",
        "{}[12][cita requerida]",
        "<p><b>{}</b></p><script>var a = 1;</script>",
        "googletag.cmd.push(function() {{ googletag.display('a'); }}); {}",
        "{}\nEl almacén, tras el fuego. EFE/Archivo",
        "{}\nLea también: Así quedó el almacén.",
        "{}\nThe fire was put out during the night.",
        "{}\nEl govern ha aprovat avui la nova llei.",
        "{}\nO presidente da Xunta anunciou novas axudas para o campo.",
        "{}\n1914: Nombre Apellido, poeta español (f. 1990).",
        "{}\n3 de mayo: Nombre de Apellido, actriz chilena.",
        "{}\nWikimedia Commons alberga una galería sobre incendios.",
        "Sucesos de la comarca\n{}",
    ],
)
def test_only_the_sentence_is_left(text):
    assert sentences_in(text.format(FIRE[0])) == [FIRE[0]]


def test_mojibake_is_repaired():
    text = "El niño llegó al almacén con la camiseta rota."
    assert sentences_in(text.encode().decode("cp1252")) == [text]


@pytest.mark.parametrize(
    "text",
    [
        "En la marcha participaban 2.000 personas, según cálculos municipales.",
        "El viento aparecerá por la tarde.",
        "La banda tocó Another Day In The Park ante sus seguidores.",
    ],
)
def test_spanish_that_a_detector_doubts_is_kept(text):
    assert sentences_in(text) == [text]


@given(st.lists(st.sampled_from([*FIRE, "Sí.", "It was late.", "\n", " ", "Foto: EFE", "“", "a;"])))
def test_every_sentence_is_kept_or_counted(parts):
    dropped = Counter()
    kept = list(sentences_of(" ".join(parts), dropped, Counter()))
    assert len(kept) + dropped.total() == len(sentences_in(" ".join(parts), filtered=False))


def test_the_command_prints_what_mining_sees_and_counts_the_rest(tmp_path):
    texts = [f"{TRAIN[0]} Sí. {FIRE[0]}", FIRE[0]]
    corpus = write_jsonl(tmp_path / "a.jsonl", [{"nota": text} for text in texts])
    result = command("sentences", corpus, "--text-field", "nota")
    assert result.stdout.splitlines() == [TRAIN[0], FIRE[0]]
    assert "Dropped 1 of 4 sentences: fewer than 3 words" in result.stderr
    everything = parejas.sentences(corpus, all=True, text_field="nota")
    assert list(everything) == [TRAIN[0], "Sí.", FIRE[0], FIRE[0]]


@pytest.mark.parametrize(
    "text",
    [
        "El BBVA - Sabadell sería el segundo banco del país.",
        "Real Oviedo (España) - Oporto será la final del torneo.",
        "Así lo indica una encuesta de Reuters/Ipsos publicada el martes.",
        "El director de la película (estrenada en 1998) El abuelo murió ayer.",
        "El ministro, que llegó ayer por la tarde a la capital de\nEspaña, anunció una reforma.",
    ],
)
def test_a_sentence_that_only_looks_like_a_dateline_a_caption_or_two_stays_whole(text):
    assert sentences_in(text) == [text.replace("\n", " ")]

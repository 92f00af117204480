import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import parejas
from parejas.corpus.cleaning import normalise
from parejas.evaluation.pairs import MAX_CHARACTERS
from parejas.similarity import features
from tests.support import FIRE, PRICES, TRAIN, cases

any_text = st.text(max_size=60).filter(normalise)


def score(a, b):
    return parejas.score([(a, b)])[0].score


@settings(max_examples=40)
@given(any_text, any_text)
def test_any_text_scores_4_with_itself_and_the_same_in_either_order(a, b):
    same, forward, backward = parejas.score([(a, a), (a, b), (b, a)])
    assert same.score == 4
    assert forward == backward
    assert 0 <= forward.score <= 4
    assert 0 <= forward.confidence <= 100


def test_paraphrases_score_high_and_unrelated_sentences_low():
    assert min(score(*pair) for pair in (FIRE, TRAIN, PRICES)) > 3.2
    assert max(score(FIRE[0], PRICES[0]), score(TRAIN[0], PRICES[1])) < 1


def test_the_low_end_of_the_rubric_scores_under_the_high_end():
    by_gold = {c["score"]: score(c["sentence1"], c["sentence2"]) for c in cases("rubric.jsonl")}
    assert by_gold[0] < by_gold[1] < min(by_gold[3], by_gold[4])


@pytest.mark.slow
def test_the_accurate_profile_puts_the_rubric_in_order_and_reads_long_sentences():
    rubric = [(case["sentence1"], case["sentence2"]) for case in cases("rubric.jsonl")]
    long = " ".join([FIRE[0], TRAIN[0]] * 12)  # Two of them pass the judge's 512 tokens.
    ending = [
        (f"{long} El alcalde dimitió.", f"{long} {end}")
        for end in ("El alcalde dejó el cargo.", "El alcalde no dimitió.")
    ]
    pairs = [*rubric, *ending, FIRE, FIRE[::-1], (long, long)]
    *ordered, kept, denied, forward, backward, same = parejas.score(pairs, scorer="accurate")
    assert ordered == sorted(set(ordered), reverse=True)
    assert denied.score < 3 < kept.score
    assert forward == backward
    assert same.score == 4


def test_unseen_key_changes_score_under_3():
    changes = [c for c in cases("conflicts.jsonl") if c["change"] not in ("none", "more")]
    results = parejas.score((case["sentence1"], case["sentence2"]) for case in changes)
    assert np.mean([result.score < 3 for result in results]) >= 0.8


@pytest.mark.parametrize(
    "pair",
    [
        ("The fire was put out in the night.", "The fire was put out during the night."),
        ("O governo vai aumentar os impostos.", "O governo vai subir os impostos."),
        ("la estación", "una estación"),
        ("Lugo 23 45 12,5 Soria 21 40 11,2", "Lugo 23 45 12,5 Soria 21 40 11,2 8"),
    ],
    ids=["English", "Portuguese", "fragment", "table"],
)
def test_confidence_falls_on_unfamiliar_text(pair):
    odd, usual = parejas.score([pair, FIRE])
    assert odd.confidence <= 45
    assert usual.confidence >= 70


def test_a_changed_number_costs_more_than_a_changed_synonym():
    sentence = "El temporal dejó {} casas {} en la costa."
    original = sentence.format(12, "dañadas")
    changed = score(original, sentence.format(90, "dañadas"))
    assert changed < score(original, sentence.format(12, "afectadas"))


def test_the_end_of_a_long_sentence_counts():
    start = " ".join([FIRE[0], TRAIN[0]] * 8)  # past the model's 128 tokens
    endings = [" ".join([ending] * 8) for ending in (*PRICES, "Mi gato duerme en el sofá azul.")]
    one, paraphrase, other = (f"{start} {ending}" for ending in endings)
    assert score(one, other) + 0.3 < score(one, paraphrase) < 4


def test_a_score_does_not_depend_on_the_other_pairs_or_on_spooling(monkeypatch):
    sentences = [*FIRE, *TRAIN, *PRICES, "Sí.", FIRE[0] * 9]
    pairs = [(a, b) for a in sentences for b in sentences]
    alone = [score(*pair) for pair in pairs]
    monkeypatch.setattr(features, "IN_MEMORY", 1)
    assert [result.score for result in parejas.score(pairs)] == pytest.approx(alone, abs=0.02)


def test_pairs_may_be_any_iterable():
    assert parejas.score(np.array([FIRE])) == parejas.score(iter([list(FIRE)]))
    assert parejas.score([]) == []


@pytest.mark.parametrize(
    "pair",
    ["ab", ("a",), ("a", None), ("a", " "), ("a", "b", "c"), ("a", "b" * (MAX_CHARACTERS + 1))],
)
def test_a_bad_pair_is_named(pair):
    with pytest.raises(parejas.InputError, match="Pair 2"):
        parejas.score([FIRE, pair])

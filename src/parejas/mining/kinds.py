"""Tells copies and templates from paraphrases."""

from functools import lru_cache

from parejas.similarity.words import MONTHS, WEEKDAYS, WORD, fold, folded_words

_CALENDAR = frozenset([*WEEKDAYS, *MONTHS, "setiembre"])
MIN_FIXED_WORDS = 3


def wording(sentence: str) -> str:
    """What copies share: the words, without case, accents or punctuation."""
    return " ".join(folded_words(sentence))


def skeleton(sentence: str) -> str:
    """What the sentences of one template share: the words other than names, numbers and dates."""
    words = WORD.findall(sentence)
    if words and not words[0].isupper():
        words[0] = words[0].lower()  # Its capital does not make it a name.
    fixed = list(filter(None, map(_unless_slot, words)))
    if len(fixed) < max(MIN_FIXED_WORDS, len(words) / 3):  # A list of names, or all in capitals.
        return wording(sentence)
    return " ".join(fixed)


@lru_cache(maxsize=200_000)
def _unless_slot(word: str) -> str:
    folded = fold(word)
    return "" if word[0].isupper() or word[0].isdigit() or folded in _CALENDAR else folded


def pair_kind(sentence1: str, sentence2: str) -> str:
    shorter, longer = sorted((wording(sentence1), wording(sentence2)), key=len)
    if shorter == longer:
        return "copy"
    if f" {shorter} " in f" {longer} ":
        return "contains"
    return "template" if skeleton(sentence1) == skeleton(sentence2) else "paraphrase"

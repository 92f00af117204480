"""What the words of two phrases show, without a model. It knows English and Spanish."""

from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Indel, Postfix, Prefix
from wordfreq import zipf_frequency

from parejas.lexical.phrases import bare
from parejas.similarity.conflicts.tokens import FUNCTION_WORDS
from parejas.similarity.words import fold, word_set

FEATURES = (
    *("words", "content words", "letters", "rarest", "commonest", "rarest of its own", "no own"),
    *("no own content", "same stems", "adds before", "adds after", "same head", "same start"),
    *("shared start", "shared end", "letters in common", "inside", "negated", "negative prefix"),
    *("number", "acronym", "ends loose", "starts loose"),
)
_NEGATIONS = word_set("no not n't never nobody nothing none without sin nunca nadie nada ningun")
_FUNCTION = (FUNCTION_WORDS - _NEGATIONS) | word_set(
    "the an of in on at to for from by with and or 's is are was were be been being has have had "
    "that which who this it its his her their there as"
)
_PREFIXES = ("un", "in", "im", "ir", "il", "i", "dis", "des", "non", "non-", "anti", "a", "de")


class Spelling(NamedTuple):
    text: str
    words: list[str]
    content: list[str]
    frequencies: dict[str, float]  # on the Zipf scale, over 7
    head: int  # where a phrase has its main word: first in Spanish, and last in English


@lru_cache(maxsize=100_000)
def spelling(phrase: str) -> Spelling:
    words = bare(phrase)
    frequencies = {fold(word): max(_frequencies(word)) / 7 for word in words}
    english, spanish = map(sum, zip(*map(_frequencies, words), strict=True))
    words = list(map(fold, words))
    content = [word for word in words if word not in _FUNCTION] or words
    return Spelling(" ".join(words), words, content, frequencies, 0 if spanish > english else -1)


@lru_cache(maxsize=100_000)
def _frequencies(word: str) -> tuple[float, float]:
    return zipf_frequency(word, "en"), zipf_frequency(word, "es")


def same_stem(one: str, two: str) -> bool:
    """Whether they differ only as inflections do."""
    if one[:3] != two[:3]:
        return one == two
    shared = Prefix.similarity(one, two)
    return (
        shared >= min(len(one), len(two)) - (shared > 3) and max(len(one), len(two)) <= shared + 4
    )


def own_words(one: list[str], two: list[str]) -> list[str]:
    return [word for word in one if not any(same_stem(word, other) for other in two)]


@lru_cache(maxsize=100_000)
def core(first: str, second: str) -> str:
    """The word that sets the first phrase apart: the main one of those that the second lacks."""
    one = spelling(first)
    word = (own_words(one.content, spelling(second).content) or one.content)[one.head]
    return bare(first)[one.words.index(word)]


def features(first: str, second: str) -> list[float]:
    """The values of `FEATURES`, from the first to the second."""
    one, two = spelling(first), spelling(second)
    own, own_content = own_words(one.words, two.words), own_words(one.content, two.content)
    holds = not own_words(two.content, one.content)
    same_head, same_start = (same_stem(one.content[i], two.content[i]) for i in (-1, 0))
    return [
        min(len(one.words), 6) / 3,
        min(len(one.content), 6) / 3,
        min(len(one.text), 40) / 15,
        min(one.frequencies.values()),
        max(one.frequencies.values()),
        min(map(one.frequencies.__getitem__, own), default=1),
        not own,
        not own_content,
        holds and not own_content,
        holds and bool(own_content) and same_head,
        holds and bool(own_content) and same_start,
        same_head,
        same_start,
        Prefix.normalized_similarity(one.text, two.text),
        Postfix.normalized_similarity(one.text, two.text),
        Indel.normalized_similarity(one.text, two.text),
        one.text in two.text,
        not _NEGATIONS.isdisjoint(one.words),
        any(word == prefix + other for word in own for other in two.words for prefix in _PREFIXES),
        any(map(str.isdigit, "".join(own))),
        len(two.content) > 1 and one.text.replace(".", "") == "".join(w[0] for w in two.content),
        one.words[-1] in _FUNCTION,
        one.words[0] in _FUNCTION,
    ]

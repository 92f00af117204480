"""Finds the phrases that stand in for each other in two paraphrases.

Two phrases do so when they fill the same gap: the words around them are the same in both
sentences, and the model matches the words inside. That needs no tagger.
"""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from simplemma import lemmatize

from parejas.arrays import Floats, unit_rows
from parejas.lexical.spelling import same_stem
from parejas.similarity.alignment import word_states
from parejas.similarity.conflicts.tokens import CLITICS, FUNCTION_WORDS, tokens
from parejas.similarity.encoder import Encoded
from parejas.similarity.words import MONTHS, WEEKDAYS, WORD, fold, word_set

MAX_WORDS = 4
# The least likeness of a sure pair, by how many of its two edges are the same in both sentences.
SURE = (0.91, 0.86, 0.7)
LEAST = 0.5
# Two reports of one event may call one day "ayer" and "martes". No other text could.
_DAYS = word_set("hoy ayer anoche mañana anteayer").union(WEEKDAYS, MONTHS)
_AUXILIARIES = word_set("ha han he hemos has habia habian haya hayan haber")
_WEAK = FUNCTION_WORDS - {"no", "sin", "mas"} | _AUXILIARIES
_FORMS = tuple(
    map(
        re.compile,
        (
            *(
                ".+ron",
                ".+rán",
                ".+rá",
                ".+ría",
                ".+[aeáé]ndo",
                ".*[aeií]r",
                ".*[aei]r(se|l[aeo]s?)",
            ),
            *(
                ".+ó|dijo|hizo|fue|dio|vio|vino|quiso|.*(tuvo|puso|dujo)",
                ".+[ae]n|son|están",
                ".+[aií]d[oa]|.*(uerto|uesto|echo|icho|isto)",
                ".+s",
            ),
        ),
    )
)


class Substitution(NamedTuple):
    first: str
    second: str
    likeness: float  # the cosine of the worst-matched word, in its sentence
    sure: bool


class Sentence:
    def __init__(self, text: str, encoded: Encoded) -> None:
        self.text, self.tokens = text, tokens(text)
        self.states = unit_rows(word_states(text, encoded))
        self._spans = [word.span() for word in WORD.finditer(text)]

    def phrase(self, words: range) -> str:
        return self.text[self._spans[words[0]][0] : self._spans[words[-1]][1]].lower()

    def content(self, words: range) -> list[int]:
        return [i for i in words if self.tokens[i].word not in _WEAK]

    def phrases_around(self, word: int) -> Iterator[range]:
        """Without punctuation inside, names, numbers or days."""
        for start in range(max(0, word - MAX_WORDS + 1), word + 1):
            for stop in range(word + 1, min(start + MAX_WORDS, len(self.tokens)) + 1):
                inside = self.tokens[start:stop]
                plain = all(
                    t.text.isalpha() and not t.capital and t.word not in _DAYS for t in inside
                )
                if plain and self.phrase(range(start, stop)).split() == [
                    t.text.lower() for t in inside
                ]:
                    yield range(start, stop)

    def edges(self, words: range) -> tuple[str, str]:
        """What stands on each side: a word, or "" for a pause."""
        first, last = self.tokens[words[0]], self.tokens[words[-1]]
        closed = words.stop == len(self.tokens) or self.tokens[words.stop].after_pause
        return "" if first.after_pause else first.before, "" if closed else last.after


def substitutions(one: Sentence, two: Sentence) -> Iterator[Substitution]:
    """Around each two different words that are each other's best match, the best-fitting gap."""
    if not one.tokens or not two.tokens:
        return
    cosines = one.states @ two.states.T
    best, best_back = cosines.argmax(axis=1), cosines.argmax(axis=0)
    for i, j in enumerate(best.tolist()):
        words = one.tokens[i].word, two.tokens[j].word
        if (
            best_back[j] != i
            or not _WEAK.isdisjoint(words)
            or _one_word(one.tokens[i].text, two.tokens[j].text)
        ):
            continue
        gaps = product(one.phrases_around(i), list(two.phrases_around(j)))
        found = (_fit(one, own, two, other, cosines) for own, other in gaps)
        if ranked := sorted(filter(None, found)):
            yield ranked[-1][1]


def _fit(
    one: Sentence, own: range, two: Sentence, other: range, cosines: Floats
) -> tuple[tuple[bool, int, int], Substitution] | None:
    """With its rank: sure ones first, then those with more edges, then the shorter."""
    sides = zip(one.edges(own), two.edges(other), strict=True)
    shared = [a for a, b in sides if a == b]
    edges = len(shared)
    if len(own) + len(other) > 2 and (edges < 2 or not any(shared)):
        return None
    words = [one.tokens[i].word for i in own], [two.tokens[j].word for j in other]
    rows, columns = one.content(own), two.content(other)
    if words[0][0] == words[1][0] or words[0][-1] == words[1][-1]:
        return None
    if any(one.tokens[i].word == two.tokens[j].word for i, j in product(rows, columns)):
        return None
    inside = cosines[rows][:, columns]
    likeness = float(min(inside.max(axis=0).min(), inside.max(axis=1).min()))
    if likeness < LEAST:
        return None
    first, second = one.phrase(own), two.phrase(other)
    sure = likeness >= SURE[edges] and _grammar(first) == _grammar(second)
    substitution = Substitution(first, second, round(likeness, 3), sure)
    return (sure, edges, -len(own) - len(other)), substitution


def _one_word(one: str, two: str) -> bool:
    """Forms of one word, such as "sitúan" and "situaron", are no paraphrases."""
    one, two = (fold(lemmatize(word.lower(), "es")) for word in (one, two))
    return same_stem(one, two) or one[:6] == two[:6] or one[:-1] == two[:-1]


def _grammar(phrase: str) -> tuple[int, bool, bool]:
    """What has to agree for the rest of the sentence to stay as it is, as far as endings tell."""
    words = phrase.split()
    head = next((word for word in words if word not in FUNCTION_WORDS), words[0])
    form = next((number for number, own in enumerate(_FORMS) if own.fullmatch(head)), -1)
    return form, "que" in words, words[0] in CLITICS - {"lo"}

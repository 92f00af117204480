"""What the training labels say about two words: directly, and through a third word."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations_with_replacement

import numpy as np

from parejas.arrays import Ints
from parejas.ids import text_id
from parejas.lexical.phrases import PhrasePair
from parejas.lexical.relations import FLIPPED, RELATIONS
from parejas.lexical.spelling import core
from parejas.similarity.words import fold

_CHAINS = {
    chain: number
    for number, chain in enumerate(combinations_with_replacement(range(len(RELATIONS)), 2))
}
_ENDINGS = [
    (re.compile(r"(.{2,})(?:[eií]r|ió|ieron|[ei]rán?|iendo)"), "er"),
    (re.compile(r"(.{2,})(?:ó|aron|arán?|ando|aban?)"), "ar"),
    (re.compile(r"(.+(?:ion|or|ad|al))es"), ""),
    (re.compile(r"(.{3,})s"), ""),
]
FEATURES = (
    *(f"labelled {relation}" for relation in RELATIONS),
    *(f"often {relation}" for relation in RELATIONS),
    "labelled",
    *(f"{RELATIONS[one]} then {RELATIONS[two]}" for one, two in _CHAINS),
)


def pair_id(pair: PhrasePair) -> int:
    return text_id("\t".join(sorted(pair.key)))


def _word_ids(pair: PhrasePair) -> tuple[int, int]:
    """Of the word that sets each phrase apart, so that "a boy, the kids" is "boy, kid"."""
    words = core(pair.first, pair.second), core(pair.second, pair.first)
    one, two = map(_stem_id, words)
    return one, two


@lru_cache(maxsize=100_000)
def _stem_id(word: str) -> int:
    """The same for a plural and its singular, and for the forms of a Spanish verb in the news."""
    for ending, base in _ENDINGS:
        if stem := ending.fullmatch(word):
            return text_id(fold(stem[1]) + base)
    return text_id(fold(word))


class Memory:
    """A row of `links` has the hashes of a pair and of its two words, and its label's number."""

    def __init__(self, links: Ints) -> None:
        self.links = links
        self._rows = {row[0]: row[1:] for row in links.tolist()}
        self._labels: dict[int, dict[int, list[int]]] = defaultdict(dict)
        self._totals: dict[int, list[int]] = defaultdict(lambda: [0] * len(RELATIONS))
        for one, two, label in self._rows.values():
            for own, other, told in _both_ways(one, two, label):
                self._labels[own].setdefault(other, []).append(told)
                self._totals[own][told] += 1

    @classmethod
    def of(cls, pairs: Iterable[PhrasePair]) -> Memory:
        rows = {pair_id(p): (*_word_ids(p), RELATIONS.index(p.label)) for p in pairs}
        return cls(np.array([(own, *row) for own, row in sorted(rows.items())], dtype=np.uint64))

    def __contains__(self, pair: PhrasePair) -> bool:
        return pair_id(pair) in self._rows

    def features(self, pair: PhrasePair, unseen: bool) -> list[float]:
        """The values of `FEATURES`. In training a pair is `unseen`, or it would give its label."""
        one, two = _word_ids(pair)
        near, far = self._labels.get(one, {}), self._labels.get(two, {})
        direct, total = (
            [0] * len(RELATIONS),
            list(self._totals[one] if near else [0] * len(RELATIONS)),
        )
        for label in near.get(two, ()):
            direct[label] += 1
        for own, _, told in _both_ways(*self._rows[pair_id(pair)]) if unseen else ():
            direct[told] -= own == one
            total[told] -= own == one
        chains = [0.0] * len(_CHAINS)
        for third in near.keys() & far.keys() if one != two else ():
            onward = self._labels[third][two]
            for chain in ((first, second) for first in near[third] for second in onward):
                if chain in _CHAINS:  # The others are those of the reverse pair, or much like them.
                    chains[_CHAINS[chain]] += 1 / len(near[third]) / len(onward)
        votes, labels = sum(direct), sum(total)
        return [
            *(count / (votes + 0.5) for count in direct),
            *(count / (labels + 2) for count in total),
            math.log1p(labels) / 3,
            *(count and math.log1p(count) / 2 for count in chains),
        ]


def _both_ways(one: int, two: int, label: int) -> list[tuple[int, int, int]]:
    return [] if one == two else [(one, two, label), (two, one, FLIPPED[label])]

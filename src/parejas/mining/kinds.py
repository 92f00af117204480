"""Tells copies, templates and shared passages from paraphrases, by their wording alone."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import LCSseq, Levenshtein

from parejas.arrays import Flags, Ints
from parejas.ids import text_id
from parejas.similarity.words import MONTHS, WEEKDAYS, WORD, fold, remembered

KINDS = ("paraphrase", "copy", "template", "contains")
PARAPHRASE, COPY, TEMPLATE, CONTAINS = range(4)
MIN_FIXED_WORDS = 3
LARGE_TEMPLATE = 4  # sentences with one skeleton
FEW_WORDS = 3
NEAR_COPY = 0.12  # the share of its words in which a long copy may differ
LIGHT_EDIT = 0.68
CONTAINED = 0.8
MIN_RUN, MIN_QUOTATION, LONG_RUN = 4, 6, 18  # words
SIGNATURE_WORDS = 8  # of 64 bits

_CALENDAR = frozenset([*WEEKDAYS, *MONTHS, "setiembre"])
_QUOTED = re.compile(r'[“«"]([^“”«»"]+)(?:[”»"]|$)')


class Wording(NamedTuple):
    words: list[str]  # without case, accents or punctuation
    fixed: list[str]  # those that are not names, numbers or dates

    @property
    def skeleton(self) -> list[str]:
        """What the sentences of one template share."""
        if len(self.fixed) < max(MIN_FIXED_WORDS, len(self.words) / 3):
            return self.words  # A list of names, or all in capitals.
        return self.fixed


@lru_cache(maxsize=20_000)
def wording(sentence: str) -> Wording:
    words = WORD.findall(sentence)
    if words and not words[0].isupper():
        words[0] = words[0].lower()  # Its capital does not make it a name.
    return Wording(list(map(fold, words)), list(filter(None, map(_unless_slot, words))))


@remembered
def _unless_slot(word: str) -> str:
    folded = fold(word)
    return "" if word[0].isupper() or word[0].isdigit() or folded in _CALENDAR else folded


def signatures(wordings: Sequence[Wording]) -> Ints:
    """Each sentence's set of words, as a row of bits."""
    bits = np.zeros((len(wordings), 64 * SIGNATURE_WORDS), dtype=bool)
    rows = np.repeat(np.arange(len(wordings)), [len(own.words) for own in wordings])
    words = chain.from_iterable(own.words for own in wordings)
    bits[rows, np.fromiter(map(_bit, words), int, len(rows))] = True
    return np.packbits(bits, axis=1).view(np.uint64)


@remembered
def _bit(word: str) -> int:
    return text_id(word) % (64 * SIGNATURE_WORDS)


def may_share_wording(one: Ints, two: Ints) -> Flags:
    """From signatures. Other pairs share too few words to be anything but paraphrases."""
    own, other, both = (np.bitwise_count(bits).sum(axis=1) for bits in (one, two, one & two))
    fewest = np.minimum(own, other)
    close: Flags = both >= np.clip(8, 0.5 * fewest, 0.65 * fewest)
    return close


def pair_kind(sentence1: str, sentence2: str) -> str:
    # In one order, so that the answer does not depend on which is first.
    texts = sorted((sentence1, sentence2), key=lambda text: (len(wording(text).words), text))
    short, long = map(wording, texts)
    if short.words == long.words:
        return "copy"
    if _same_template(short, long):
        return "template"
    if _nearly_equal(short.words, long.words):
        return "copy"
    if _shares_a_passage(short.words, long.words) or _shares_a_quotation(*texts):
        return "contains"
    if _lightly_edited(short.words, long.words):
        return "copy"
    return "paraphrase"


def _nearly_equal(one: list[str], two: list[str]) -> bool:
    """A few words were changed, or moved."""
    longest = max(len(one), len(two))
    changed = longest - (Counter(one) & Counter(two)).total()
    edits = Levenshtein.distance(one, two)
    return edits <= min(FEW_WORDS, longest / 4) or changed <= NEAR_COPY * longest


def _lightly_edited(short: list[str], long: list[str]) -> bool:
    """An agency's sentence after an outlet's edits: most of its runs of three words are left."""
    own, other = (set(zip(w, w[1:], w[2:], strict=False)) for w in (short, long))
    return len(own & other) > max(LIGHT_EDIT * len(own), FEW_WORDS)


def _same_template(short: Wording, long: Wording) -> bool:
    """Each has a name, number or date that the other lacks, and little else differs."""
    if short.skeleton == long.skeleton:
        return True
    own, other = (set(side.words) - set(side.fixed) for side in (short, long))
    filled = own - set(long.words) and other - set(short.words)
    return bool(filled) and _nearly_equal(short.skeleton, long.skeleton)


def _shares_a_passage(short: list[str], long: list[str]) -> bool:
    """Most of the shorter sentence stands in the longer one, word for word."""
    runs = [block.size for block in LCSseq.editops(short, long).as_matching_blocks()]
    verbatim = sum(size for size in runs if size >= MIN_RUN)
    says_more = len(long) >= max(len(short) + FEW_WORDS, 1.2 * len(short))
    inside = sum(runs) == len(short) or (says_more and verbatim >= CONTAINED * len(short))
    return inside or max(runs) >= max(LONG_RUN, len(short) / 2)


def _shares_a_quotation(one: str, two: str) -> bool:
    """Two reports of the same spoken words differ only in who "said" or "claimed" them."""
    for text, other in ((one, two), (two, one)):
        words = " ".join(wording(other).words)
        passages = (list(map(fold, WORD.findall(passage))) for passage in _QUOTED.findall(text))
        shared = sum(len(passage) for passage in passages if " ".join(passage) in words)
        if shared >= max(MIN_QUOTATION, 0.3 * len(wording(text).words)):
            return True
    return False

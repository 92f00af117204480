"""A changed name."""

import itertools
from collections import Counter
from difflib import SequenceMatcher

import numpy as np

from parejas.arrays import Floats
from parejas.similarity.conflicts.tokens import FUNCTION_WORDS, Token, tokens
from parejas.similarity.words import MONTHS, WEEKDAYS, shipped_idf, shipped_names

# Between these cosines, two names in context pass from different to the same ("ONU" and "UN").
DIFFERENT, SAME = 0.8, 0.92
MAX_NAMES = 30  # Comparing spellings is quadratic, and a longer list has no key name.
_NEVER = FUNCTION_WORDS | {*MONTHS, *WEEKDAYS}


def name_conflicts(one: str, two: str, cosines: Floats) -> tuple[float, float]:
    """Whether each has a name that the other lacks: in the same place, and anywhere."""
    first, second = tokens(one), tokens(two)
    in_place = anywhere = 0.0
    changes = itertools.product(
        _lacking(first, second, cosines), _lacking(second, first, cosines.T)
    )
    for (a, strength_a), (b, strength_b) in changes:
        # A common word with a capital, such as "Senado", needs more of the place to be the same.
        sides, proper = (a.before == b.before) + (a.after == b.after), _proper(a) + _proper(b)
        if sides == 2 or (sides and proper and _same_frame(a, b)):
            in_place = max(in_place, min(strength_a, strength_b))
        elif proper == 2:
            anywhere = max(anywhere, min(strength_a, strength_b))
    return in_place, max(0, anywhere - in_place)


def _same_frame(a: Token, b: Token) -> bool:
    """One shared neighbour places two names, unless it is only "de" or "en"."""
    shared = a.before if a.before == b.before else a.after
    return shared not in FUNCTION_WORDS or not (a.after and b.after)


def _lacking(own: list[Token], others: list[Token], cosines: Floats) -> list[tuple[Token, float]]:
    words = Counter(token.word for token in own) - Counter(token.word for token in others)
    placed = {(token.before, token.word, token.after) for token in others}
    names = [
        (i, token)
        for i, token in enumerate(own)
        if token.capital and token.word in words and token.word not in _NEVER
        if (token.before, token.word, token.after) not in placed
    ]
    shared = {token.word for token in own}
    unshared = np.array([token.word not in words for token in others] or [True])
    spare = [token for token in others if token.word not in shared]
    return [
        (
            token,
            float(np.interp(cosines[i].max(initial=0, where=unshared), [DIFFERENT, SAME], [1, 0])),
        )
        for i, token in names[:MAX_NAMES]
        if not _abbreviates(token, others)
        and not any(_respells(token, other) or _abbreviates(other, own, token) for other in spare)
    ]


def _proper(token: Token) -> bool:
    return token.word in shipped_names() or token.word not in shipped_idf() or token.text.isupper()


def _respells(name: Token, other: Token) -> bool:
    """Zelenski and Zelensky, or México and mexicano, but not two known names: Irán and Irak."""
    if not other.capital:
        return len(name.word) >= 4 and other.word[:4] == name.word[:4]
    if {name.word, other.word} <= shipped_idf().keys() or abs(len(name.word) - len(other.word)) > 2:
        return False
    one, two = sorted((name.word[:30], other.word[:30]))
    return SequenceMatcher(None, one, two).ratio() >= 0.75


def _abbreviates(short: Token, sentence: list[Token], through: Token | None = None) -> bool:
    """Whether `short` is the initials of capitalised words of `sentence`, such as `through`."""
    if not short.text.isupper():
        return False
    letters = short.word
    for doubled in (short.before + letters, letters + short.after, letters):  # EE. UU., or EEUU
        if len(doubled) == 4 and doubled[::2] == doubled[1::2]:
            letters = doubled[::2]
    initials = "".join(t.word[:1] for t in sentence if t.text[0].isupper() and t.word not in _NEVER)
    wanted = not through or through.word[:1] in letters
    return len(letters) > 1 and letters in initials and wanted

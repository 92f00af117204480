"""Two participants that have exchanged roles.

Spanish marks a role by the word before it, so roles are swapped when two words have exchanged those
markers: "de Lima a Quito" and "de Quito a Lima".
"""

import itertools
import re
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from parejas.similarity.conflicts.tokens import (
    COORDINATORS,
    DETERMINERS,
    FUNCTION_WORDS,
    PREPOSITIONS,
    Token,
    tokens,
)
from parejas.similarity.words import word_set

SUBJECT, OBJECT = "subject", "object"
MAX_MOVED = 40  # Past this the sentence was rewritten, and an exchange would be chance.
_BE = word_set("es son fue fueron sera seran sido ser era eran siendo")
_PARTICIPLE = re.compile(r".+(?:[ai]d|t|ch)[ao]s?$")
# Either order means the same.
_MUTUAL = re.compile(
    r"reun|cas[aoe]|empat|choc|colision|pact|acord|acuerd|negoci|firm|coincid|limit|parec|habl"
    r"|convers|entrevist|enfrent|jug|jueg|compit|compet|fusion|ali[aoe]|junto|encontr|encuentr"
)


class Mention(NamedTuple):
    position: int
    marker: str  # the word before it, determiners aside
    role: str  # the same, but alike for the active and the passive, and for any verb
    cue: str  # the last word before it that is no function word
    noun: bool


def role_conflicts(one: str, two: str) -> tuple[bool, bool]:
    """Whether two words exchanged the very words before them, or else the roles that those mark."""
    first, second = _mentions(one), _mentions(two)
    moved = [
        (a, b)
        for word in sorted(first.keys() & second.keys())
        for a, b in itertools.product(
            _new(first[word], second[word]), _new(second[word], first[word])
        )
        if a.noun or b.noun
    ]
    if len(moved) > MAX_MOVED:
        return False, False
    in_place = reworded = False
    for (a1, a2), (b1, b2) in itertools.combinations(moved, 2):
        markers = {a1.marker, a2.marker, b1.marker, b2.marker}
        apart = min(abs(a1.position - b1.position), abs(a2.position - b2.position)) > 1
        if not apart or markers & COORDINATORS or ("con" in markers and _mutual(one + " " + two)):
            continue
        if (a1.role, b1.role) != (b2.role, a2.role):
            continue
        same_markers = (a1.marker, b1.marker) == (b2.marker, a2.marker)
        same_cues = (a1.cue, b1.cue) == (b2.cue, a2.cue)
        crossed = (a1.position < b1.position) != (a2.position < b2.position)
        if crossed and same_markers and (same_cues or a1.marker != a2.marker):
            in_place = True
        elif a1.role != a2.role and all(mention.noun for mention in (a1, a2, b1, b2)):
            # One verb in both voices leaves no doubt.
            one_verb = any(x.cue[:4] == y.cue[:4] != "" for x, y in ((a1, a2), (b1, b2)))
            voices = {bool(_passive_verb(tokens(sentence))) for sentence in (one, two)}
            in_place |= one_verb and len(voices) == 2 and not crossed
            reworded = True
    return in_place, reworded and not in_place


def _new(own: list[Mention], others: list[Mention]) -> list[Mention]:
    """The mentions of a word in a context that the other sentence does not give it."""
    known = {(other.marker, other.role, other.cue) for other in others}
    return [m for m in own if (m.marker, m.role, m.cue) not in known]


def _mutual(sentence: str) -> bool:
    return any(_MUTUAL.match(token.word) for token in tokens(sentence))


@lru_cache(maxsize=4096)
def _mentions(sentence: str) -> dict[str, list[Mention]]:
    own = tokens(sentence)
    passive = _passive_verb(own)
    mentions = defaultdict(list)
    marker, cue, introduced = "", "", False
    for position, token in enumerate(own):
        word = token.word
        if token.after_pause:
            marker, cue, introduced = "", "", False
        if word in DETERMINERS:
            introduced = True
            continue
        if word not in FUNCTION_WORDS:
            role = marker if marker in PREPOSITIONS and marker != "a" else OBJECT
            if marker in ("", "que"):
                role = OBJECT if position < passive else SUBJECT
            elif marker == "por" and 0 < passive < position:
                role = SUBJECT
            noun = introduced or token.capital or word.isdigit()
            mentions[word].append(Mention(position, marker, role, cue, noun))
            cue = word
        marker = {"al": "a", "del": "de"}.get(word, word)
        introduced = word in PREPOSITIONS
    return mentions


def _passive_verb(own: list[Token]) -> int:
    """The position of the participle in "fue detenido ... por", or 0."""
    for position, token in enumerate(own):
        passive = token.before in _BE and _PARTICIPLE.match(token.word)
        if passive and any(later.word == "por" for later in own[position : position + 8]):
            return position
    return 0

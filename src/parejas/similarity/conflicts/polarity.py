"""A negation on one side only, or a word replaced by its opposite."""

import re
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from parejas.similarity.conflicts.tokens import FUNCTION_WORDS, Token, tokens
from parejas.similarity.words import remembered, word_set

NEGATORS = word_set("no nunca jamas nadie nada ningun ninguno ninguna tampoco ni sin")
# "No solo" and "sin embargo" deny nothing.
_IDIOMS = {
    "no": word_set("solo solamente obstante"),
    "sin": word_set("embargo duda dudas"),
    "nada": word_set("mas menos"),
}
_AUXILIARIES = word_set(
    "ha han he has hemos habia habian haya hayan haber hubiera habra es son era eran fue fueron "
    "sera seran ser sido esta estan estaba estaban va van vaya muy ya aun todavia"
)
_CLAUSE_OPENERS = word_set("que y pero porque aunque cuando si")
# Words that carry a negation in their meaning.
_DENIAL = re.compile(
    r"neg(o|aron|ar|ado|aba|ando)$|nieg|descart|desm[ie]+nt|rechaz|desestim|rehus|prohib|imp[ie]d"
    r"|imposib|incapa|desconoc|ignor|care[cz]|falt|fracas|fall[oa]|olvid|suspend|cancel|ausen"
    r"|ileso|indemne|apenas$|evit|renunci|exent|gratis|gratuit"
)
_STOPPING = re.compile(r"dej[aoe]|ces[aoe]")
_PREFIXES = ("in", "im", "i", "des")
STEM = 4


class Polarity(NamedTuple):
    negations: int  # "No vino nadie" has one.
    denials: int
    negated: set[str]  # the stems that come straight after a negation
    affirmed: set[str]  # the other stems
    around_denials: set[tuple[str, str]]  # the words on each side of one
    around_others: set[tuple[str, str]]
    words: frozenset[str]
    poles: frozenset[tuple[int, int]]  # a line of the list of opposites, and a side


def negation_conflicts(one: str, two: str) -> tuple[bool, bool, bool]:
    """One negates a word that the other affirms; one has more negations; one has more denials."""
    if _inserts_no(one, two) or _inserts_no(two, one):
        return True, False, False
    fewer, more = sorted(map(polarity, (one, two)), key=lambda p: (p.negations, p.denials))
    if fewer.negations + fewer.denials >= more.negations + more.denials:
        return False, False, False
    if fewer.negations == more.negations:
        replaced = bool(more.around_denials & fewer.around_others)
        return replaced, False, not replaced
    negated_word = bool((more.negated - fewer.negated) & fewer.affirmed)
    return negated_word, not negated_word, False


def _inserts_no(longer: str, shorter: str) -> bool:
    """Whether one sentence has an extra "no" between two words that are adjacent in the other."""
    own, others = (
        [t for t in tokens(s) if t.word == "no" and _negates(t)] for s in (longer, shorter)
    )
    if len(own) <= len(others) or polarity(shorter).denials > polarity(longer).denials:
        return False
    adjacent = {(token.before, token.word) for token in tokens(shorter)}
    return any((token.before, token.after) in adjacent for token in own)


def has_opposites(one: str, two: str) -> bool:
    a, b = polarity(one), polarity(two)
    only_a, only_b = a.words - b.words, b.words - a.words
    return any((line, 1 - side) in b.poles - a.poles for line, side in a.poles - b.poles) or any(
        prefix + word in others
        for words, others in ((only_a, only_b), (only_b, only_a))
        for word in words
        if len(word) >= 5
        for prefix in _PREFIXES
    )


@lru_cache(maxsize=4096)
def polarity(sentence: str) -> Polarity:
    negations = denials = 0
    negated, affirmed, around_denials, around_others = set(), set(), set(), set()
    negative = waiting = False
    own = tokens(sentence)
    for token in own:
        word = token.word
        if token.after_pause or word in _CLAUSE_OPENERS:
            negative = waiting = False
        if _negates(token):
            repeats = (negative and word != "no") or (word == "ni" and negations > 0)
            negations += not repeats
            negative, waiting = True, waiting or not repeats
        elif _DENIAL.match(word) or (token.after == "de" and _STOPPING.match(word)):
            if waiting:  # "No descarta" affirms.
                negations, waiting = negations - 1, False
            else:
                denials += 1
                around_denials.add((token.before, token.after))
        elif word not in FUNCTION_WORDS and word not in _AUXILIARIES:
            if waiting:
                negated.add(word[:STEM])
            else:
                affirmed.add(word[:STEM])
            around_others.add((token.before, token.after))
            waiting = False
    words = frozenset(token.word for token in own)
    poles = frozenset(pole for word in words for pole in _poles(word))
    return Polarity(
        negations, denials, negated, affirmed, around_denials, around_others, words, poles
    )


def _negates(token: Token) -> bool:
    return (
        token.word in NEGATORS
        and token.after not in _IDIOMS.get(token.word, ())
        and token.before != "o"  # "si viene o no"
    )


@remembered
def _poles(word: str) -> list[tuple[int, int]]:
    if not _any_opposite().fullmatch(word):
        return []
    return [pole for pole, pattern in _opposites().items() if pattern.fullmatch(word)]


@cache
def _any_opposite() -> re.Pattern[str]:
    return re.compile("|".join(pattern.pattern for pattern in _opposites().values()))


@cache
def _opposites() -> dict[tuple[int, int], re.Pattern[str]]:
    lines = (
        (files("parejas.similarity.conflicts") / "opposites.txt").read_text("utf-8").splitlines()
    )
    verb = (
        "(?:[aeo]|[aei]r|[ae][ns]|io|aron|ieron|[ai]d[ao]s?|ando|iendo|aban?|ian?|[aei]ran?"
        "|[aei]rian?|[aei]mos|[aei]rse)"
    )
    endings = {"-": verb, "+": "(?:[aoe]|[aoe]?s)?", " ": "|"}
    return {
        (number, side): re.compile("".join(endings.get(c, c) for c in pole.strip()))
        for number, line in enumerate(lines)
        if not line.startswith("#")
        for side, pole in enumerate(line.split("/"))
    }

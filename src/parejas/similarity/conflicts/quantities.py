"""A changed number or date."""

import math
import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from text_to_num import alpha2digit

from parejas.similarity.conflicts.tokens import PREPOSITIONS
from parejas.similarity.words import MONTHS, WEEKDAYS, fold

ROUNDING = 0.03
CONVERSION = 0.12  # People round much more when they change the unit.
MAX_DIGITS = 30
_SETS = {"decena": 10, "docena": 12, "veintena": 20, "treintena": 30, "centenar": 100}
_PARTS = {"un": 1, "dos": 2, "tres": 3, "tercio": 3, "cuarto": 4}
# What the library for number words leaves, or would read as something else.
_REWRITES: dict[str, str | Callable[[re.Match[str]], str]] = {
    r"(?<=\d) (?=\d{3}(?!\d))": "",
    rf"\b(?:una? )?({'|'.join(_SETS)})\b": lambda m: str(_SETS[m[1]]),
    r"\b(un|dos|tres) (tercio|cuarto)s?\b": lambda m: f"{100 * _PARTS[m[1]] // _PARTS[m[2]]} %",
    r"%| por ciento\b": " porcentaje",
    r"\bun mill[oó]n": "1 millones",
    r"\bmedio mill[oó]n": "500000",
    r"\bamb[ao]s\b": "2",
    r"\bsetiembre\b": "septiembre",
    r"\b(?:cientos|miles)\b": "muchos",
}
_ARTICLE = re.compile(r"\b(?:un|una|uno)\b(?<! y un)(?<! y un[ao])")
_ROMAN = re.compile(r"\b(?:(?=[IVX]{2})X{0,3}(?:IX|IV|V?I{0,3})|(?<=siglo )[IVX])\b")
_PIECE = re.compile(r"\d+(?:[.,:]\d+)*(?:\.?[ºªᵉʳᵒˢᵃ]+)?|[^\W\d]+")
_MULTIPLIERS = {"1000": 1e3, "1000000": 1e6, "millones": 1e6, "1000000000": 1e9}
# Each unit, as `_unit` spells it, in the first one of its kind.
_MEASURES = [
    {"metro": 1, "kilome": 1e3, "km": 1e3, "centim": 0.01, "cm": 0.01, "milime": 1e-3, "mm": 1e-3}
    | {"milla": 1609, "mph": 1609, "yarda": 0.914, "pi": 0.305, "pulgad": 0.0254},
    {"kilo": 1, "kilogr": 1, "kg": 1, "gramo": 1e-3, "tonela": 1e3, "libra": 0.454},
    {"litro": 1, "milili": 1e-3, "galon": 3.785},
    {"dia": 1, "hora": 1 / 24, "minuto": 1 / 1440, "semana": 7, "me": 30.4, "mes": 30.4}
    | {"año": 365, "decada": 3650, "siglo": 36500},
]
_CALENDAR = {
    word: (kind, {float(number)})
    for kind, words in {"month": MONTHS, "weekday": WEEKDAYS}.items()
    for number, word in enumerate(words)
}
_ONE = "solamenteuno"  # The article, hidden from the library.


class Quantity(NamedTuple):
    kind: str  # "number", "month" or "weekday"
    readings: frozenset[float]  # "1.500" has two
    before: str
    unit: str  # the start of the word for what it counts
    article: bool  # "un" or "una", which is a number only where the other sentence has one


def number_conflicts(one: str, two: str) -> tuple[bool, bool]:
    """Whether each has a quantity that the other lacks: in the same place, and anywhere."""
    first, second = quantities(one), quantities(two)
    changes = [
        (a, b) for a in _lacking(first, second) for b in _lacking(second, first) if a.kind == b.kind
    ]
    in_place = any(
        a.kind != "number"
        or (a.unit == b.unit and a.unit not in PREPOSITIONS)
        or ((a.before, a.unit) == (b.before, b.unit) and not (a.article or b.article))
        for a, b in changes
    )
    return in_place, not in_place and any(not (a.article or b.article) for a, b in changes)


def _lacking(own: list[Quantity], others: list[Quantity]) -> list[Quantity]:
    """Each of `others` accounts for one of `own`, so that 1-1 differs from 1-0."""
    left, lacking = list(others), []
    for quantity in sorted(own, key=lambda quantity: quantity.article):
        equals = [other for other in left if _same(quantity, other)]
        if equals:
            left.remove(min(equals, key=lambda other: other.unit != quantity.unit))
        else:
            lacking.append(quantity)
    return lacking


def _same(a: Quantity, b: Quantity) -> bool:
    if a.kind != b.kind or (a.article != b.article and a.unit != b.unit):
        return False
    for units in _MEASURES:
        if a.unit in units and b.unit in units and units[a.unit] != units[b.unit]:
            return any(
                math.isclose(x * units[a.unit], y * units[b.unit], rel_tol=CONVERSION)
                for x in a.readings
                for y in b.readings
            )
    return any(x == y or _rounds(x, y) or _rounds(y, x) for x in a.readings for y in b.readings)


def _rounds(exact: float, rough: float) -> bool:
    if 1000 <= exact <= 2100 and exact % 100 == rough and rough % 10 == 0:  # "los años 80"
        return True
    if all(1000 <= year <= 2100 for year in (exact, rough)):
        return False
    close = abs(exact - rough) <= ROUNDING * rough
    return close and any(float(f"{exact:.{digits}g}") == rough for digits in (1, 2, 3))


@lru_cache(maxsize=4096)
def quantities(sentence: str) -> list[Quantity]:
    text = _ROMAN.sub(lambda numeral: _from_roman(numeral[0]), sentence).lower()
    for pattern, replacement in _REWRITES.items():
        text = re.sub(pattern, replacement, text)
    pieces = ["", *_PIECE.findall(alpha2digit(_ARTICLE.sub(_ONE, text), "es", 0)), ""]
    found, position = [], 1
    while position < len(pieces) - 1:
        before, piece = pieces[position - 1 : position + 1]
        position += 1
        kind, readings = "number", _readings(piece)
        while readings and (times := _MULTIPLIERS.get(pieces[position])):
            readings, position = {round(value * times, 3) for value in readings}, position + 1
        if date := _CALENDAR.get(fold(piece)):
            kind, readings = date
        if readings:
            unit = _unit(pieces[position : position + 3])
            found.append(Quantity(kind, frozenset(readings), before, unit, piece == _ONE))
    return found


def _readings(piece: str) -> set[float]:
    """Spain and the Americas use the point and the comma in opposite ways."""
    if piece == _ONE:
        return {1.0}
    if not piece[:1].isdecimal() or len(piece) > MAX_DIGITS:
        return set()
    groups = re.findall(r"\d+", piece)
    if ":" in piece:  # A time, on either clock.
        return {int(groups[0]) % hours + int(groups[1]) / 60 for hours in (12, 24)}
    readings = {float(f"{''.join(groups[:-1])}.{groups[-1]}")} if len(groups) > 1 else set()
    if all(len(group) == 3 for group in groups[1:]):
        readings.add(float("".join(groups)))
    return readings


def _unit(following: list[str]) -> str:
    """The thing counted, also in "3 millones de euros" and in "2 a 4 metros"."""
    word = fold(following[0])
    if following[2:] and word in ("a", "y", "o") and following[1].isdigit():
        word = fold(following[2])
    elif following[1:] and word == "de" and following[1].isalpha():
        word = fold(following[1])
    return word if word in PREPOSITIONS else word.removesuffix("s").removesuffix("e")[:6]


def _from_roman(numeral: str) -> str:
    values = [{"I": 1, "V": 5, "X": 10}[letter] for letter in numeral]
    signed = (-v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=False))
    return str(sum(signed)) if values else ""

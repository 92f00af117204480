"""Splits Spanish text into sentences."""

import re
import unicodedata
from collections.abc import Iterator

# Short forms that stand before a name or a number, and so do not end a sentence.
ABBREVIATIONS = (
    "sr sra srta sres dr dra dres lic licda ing arq prof profa gral cnel tte sgto mons dña excmo "
    "excma ilmo sto sta avda av núm nro art arts pág págs vol cap fig tel aprox ej vs mr mrs ms st"
)
_ABBREVIATIONS = frozenset(ABBREVIATIONS.split())
_CAPITAL = "A-ZÁÉÍÓÚÜÑÀÈÒÇ"
_BOUNDARY = re.compile(
    rf"""
    [.!?…]["'”’»)\]]?["”»)]?\.?[ ](?=[¿¡"'“‘«(\[—–-]{{0,3}}[{_CAPITAL}0-9])
    | \.(?<=[a-záéíóúñ"”»)]{{2}}\.)(?=[¿¡“«]|[{_CAPITAL}][a-záéíóúñ ])  # two paragraphs, glued
    """,
    re.VERBOSE,
)
_WORD_BEFORE = re.compile(r"\w*$")
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]{0,20}m|[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u2060\ufeff\ud800-\udfff]"
)


def normalise(text: str) -> str:
    """One spelling of a text: composed accents, single spaces, no invisible characters."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def split_sentences(text: str) -> Iterator[str]:
    """The normalised sentences of a text. A line break always ends one."""
    for line in text.splitlines():
        paragraph = normalise(line)
        start = 0
        for boundary in _BOUNDARY.finditer(paragraph):
            if not _abbreviates(paragraph, boundary):
                yield paragraph[start : boundary.end()].rstrip()
                start = boundary.end()
        if start < len(paragraph):
            yield paragraph[start:]


def _abbreviates(paragraph: str, boundary: re.Match[str]) -> bool:
    if boundary.group().rstrip() != ".":
        return False
    stop = boundary.start()
    word = _WORD_BEFORE.findall(paragraph[max(0, stop - 8) : stop])[0]
    following = paragraph[boundary.end() : boundary.end() + 2]
    return (
        word.lower() in _ABBREVIATIONS
        or (len(word) == 1 and word.isupper() and paragraph[max(0, stop - 4) : stop] not in _ERAS)
        or (word in ("a", "d") and following == "C.")
        or (len(word) == 2 and word.isupper() and word[0] == word[1] and _doubled(following))
    )


_ERAS = ("a. C", "d. C")


def _doubled(letters: str) -> bool:
    """The second half of a plural short form, as in "EE. UU." or "CC. OO."."""
    return len(letters) == 2 and letters[0] == letters[1]

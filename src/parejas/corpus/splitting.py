"""Splits a paragraph of Spanish into sentences."""

import re
from collections.abc import Iterator

from parejas.corpus.cleaning import CAPITAL, HOLE, LOWER
from parejas.similarity.words import MONTHS, word_set

# Short forms that stand before a name, and so do not end a sentence.
TITLES = word_set(
    "sr sra srta sres sras dr dra dres lic licda licdo ing arq prof profa gral cnel tte sgto mons "
    "dña excmo excma ilmo ilma sto sta avda av ej vs mr mrs ms st pdte pdta dip sen cap cía fr "
    "pbro rvdo mtro mtra esq pza ctra blvd col dpto depto edif univ cf cfr trad coord ed eds"
)
# These do not end one when a number follows.
BEFORE_NUMBERS = word_set(
    "núm num nro nº art arts pág págs pag pp p vol fig tel tels telf aprox op n f m c ca apdo km "
    "ene feb abr jun jul ago sep sept oct nov dic inc exp ref no"
)
# After an initial or "EE. UU.", these show a new sentence and not the rest of a name.
OPENERS = word_set(
    "El La Los Las Un Una Unos Unas En Es Se Su Sus Por Para Pero Sin Con Al Del Este Esta Esto "
    "Estos Estas Ese Esa Eso No Si Lo Le Les Así Además También Desde Tras Según Como Cuando Hay "
    "Fue Era Ya Hoy Ayer Aunque Durante Después Entre Ahora Ante Mientras Luego Nadie Todo Todos "
    "Uno Otro Otra Está Están Son Tiene Hace Ha Han Había Cada Muchos Algunos Actualmente Hasta"
)
# It starts with one set of marks, which the engine scans for far faster than for alternatives.
_BOUNDARY = re.compile(
    rf"""
    [.!?…;"”»)]
    (?: (?<=[.!?…])["'”’»)\]]?["”»)]?\.?[ ](?=[¿¡"'“‘«(\[—–-]{{0,3}}[ ]?[{CAPITAL}0-9{HOLE}])
      | (?<=[{LOWER}0-9"”»)%][.!?])(?<![ (][a-z]\.)["”»]?   # two paragraphs, glued
        (?=[¿¡“«]|"?[{CAPITAL}][{LOWER} ])
      | (?<=[;"”»)])[ ]   # the stop is missing
        (?=[¿¡][{CAPITAL}]|(?:{"|".join(sorted(OPENERS))})[ ][{LOWER}0-9]) )
    """,
    re.VERBOSE,
)
_HEADING = re.compile(rf"(?:[{CAPITAL}0-9,-]{{1,30}} ){{2,30}}+(?=([{CAPITAL}][{LOWER}]+) )")
_WORD_BEFORE = re.compile(r"\w*$")
_WORD_AFTER = re.compile(r"\w*")
_DATE = re.compile(rf"[\d/ -]{{1,12}}(?:de )?(?:{'|'.join(MONTHS)})", re.IGNORECASE)
_ERAS = ("a. C", "d. C", " a.C", " d.C")


def split_sentences(paragraph: str) -> Iterator[str]:
    start = 0
    for boundary in _BOUNDARY.finditer(paragraph):
        if _ends(paragraph, start, boundary):
            yield from _without_heading(paragraph[start : boundary.end()].rstrip())
            start = boundary.end()
    if start < len(paragraph):
        yield from _without_heading(paragraph[start:])


def _without_heading(sentence: str) -> list[str]:
    """A heading in capitals has no stop to end it."""
    heading = _HEADING.match(sentence)
    if heading and heading[1] in OPENERS:
        return [sentence[: heading.end() - 1], sentence[heading.end() :]]
    return [sentence]


def _ends(paragraph: str, start: int, boundary: re.Match[str]) -> bool:
    mark, stop = boundary[0].rstrip(), boundary.start()
    if mark in ('"', "”", "»", ")"):  # It must close something, and not number an item of a list.
        before = paragraph[max(start, stop - 500) : stop]
        opened = before.count('"') % 2 if mark == '"' else mark != ")" or "(" in before
        # "La película (1998) El abuelo": an article may start a title.
        if mark == ")" and paragraph.startswith(("El ", "La ", "Los ", "Las ", "Un"), stop + 2):
            return False
        return bool(opened) and stop - start > 30 and paragraph[stop + 2] not in "¿¡"
    dash = paragraph.startswith(("-", "–", "—"), stop + 2)
    if mark == "." and dash and _DATE.fullmatch(paragraph, start, stop):
        return False  # "12 de julio. - Dimite el ministro."
    if mark != ".":
        # An omission in a quotation, or an exclamation in brackets.
        return not (mark[1:2] in (")", "]") and mark[-1] != "." and paragraph[stop - 1] in ".([")
    word: str = _WORD_BEFORE.findall(paragraph[max(0, stop - 8) : stop])[0]
    if len(word) > 5:
        return True
    following = _WORD_AFTER.match(paragraph, boundary.end())[0]  # type: ignore[index]
    if word.lower() in TITLES and not word.isupper():
        return following in OPENERS and word.islower()
    if following[:1].isdigit() and word.lower() in BEFORE_NUMBERS:
        return word == "no"
    if word.isdigit():
        return stop - start > len(word)  # not the number of an item in a list
    if word.isupper() and len(set(word)) == 1 and len(word) <= 2:  # "J.", "EE." or "UU."
        ends_short_form = paragraph[max(0, stop - 4) : stop] in _ERAS or word in ("II", "XX", "PP")
        return ends_short_form or following in OPENERS or not following
    return not (len(word) == 1 and word in "ad" and following == "C")

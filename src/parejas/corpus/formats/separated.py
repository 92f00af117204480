"""CSV and TSV, with any usual separator, and with or without quoting."""

import csv
import itertools
from collections import deque
from collections.abc import Iterator

from parejas.corpus.formats.fields import (
    MAX_TITLE_ROWS,
    Row,
    decoded,
    is_header,
    no_field,
    records_of,
    under_header,
)
from parejas.corpus.formats.records import OUTSIZED, Broken, Piece, Records, damage_of
from parejas.corpus.text import MAX_LINE, TextFile

SEPARATORS = ",\t;|"
Line = tuple[int, str | None]


def read(piece: Piece) -> Records:
    csv.field_size_limit(MAX_LINE)
    with TextFile(piece.path) as file:
        lines = file.lines()
        if found := _header(lines, piece):
            yield from records_of(_rows(lines, *found), piece)
        yield from damage_of(file.stream, "its end")


def _header(lines: Iterator[Line], piece: Piece) -> tuple[str, list[str]] | None:
    """The separator and the names, from the first line that names the text."""
    seen: list[tuple[int, list[str]]] = []
    filled = ((n, line) for n, line in lines if line and line.strip(SEPARATORS + '" '))
    for number, line in itertools.islice(filled, MAX_TITLE_ROWS):
        ways = {s: next(csv.reader([line], delimiter=s, skipinitialspace=True)) for s in SEPARATORS}
        separator = max(ways, key=lambda s: len(ways[s]))
        seen.append((number, ways[separator]))
        if is_header(ways[separator], piece):
            return separator, ways[separator]
    if not seen:
        return None
    number, names = next(
        (found for found in seen if len(list(filter(None, found[1]))) > 1), seen[0]
    )
    raise no_field(piece, f"line {number}", "text", names)


def _rows(lines: Iterator[Line], separator: str, header: list[str]) -> Iterator[Row | Broken]:
    again: deque[Line] = deque()  # lines that an unclosed quotation mark took in

    def following() -> Line | None:
        return again.popleft() if again else next(lines, None)

    def feed(taken: list[Line]) -> Iterator[str]:
        size = 0
        while (text := taken[-1][1]) is not None and (size := size + len(text) + 1) <= MAX_LINE:
            yield text + "\n"
            if not (line := following()):
                return
            taken.append(line)

    def fits(cells: list[str]) -> bool:
        return len(cells) >= len(header) and not any(map(str.strip, cells[len(header) :]))

    for first in iter(following, None):
        where, taken = f"line {first[0]}", [first]
        if first[1] is None:
            yield Broken(where, OUTSIZED)
            continue
        if not first[1].strip(SEPARATORS + " "):
            continue
        cause = ""
        try:
            cells = next(
                csv.reader(feed(taken), delimiter=separator, strict=True, skipinitialspace=True), []
            )
        except csv.Error as error:
            cells, cause = [], f"{error}; look for a quotation mark that is not closed"
        if not fits(cells) or (len(taken) > 1 and _are_rows(taken, separator, len(header))):
            unquoted = first[1].split(separator) if len(header) > 1 else [first[1]]
            if cause or fits(unquoted):
                again.extendleft(reversed(taken[1:]))
            if not fits(unquoted):
                cause = cause or f"{len(cells)} cells under a header of {len(header)}"
                yield Broken(where, "not a row of the table", cause)
                continue
            cells = unquoted
        if isinstance(problem := decoded(where, "".join(cells)), Broken):
            yield problem
        elif problem.strip():
            yield Row(where, under_header(header, cells))


def _are_rows(lines: list[Line], separator: str, width: int) -> bool:
    """Without quoting, one text's opening mark and a later one's closing mark look like a cell."""
    return (
        width > 1
        and separator == "\t"
        and all((line or "").count(separator) == width - 1 for _, line in lines)
    )

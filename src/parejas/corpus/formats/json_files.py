"""JSON Lines, and JSON arrays of any size."""

import json
import re
from collections.abc import Iterator

from parejas.corpus.formats.fields import Row, decoded, is_header, records_of, undecoded
from parejas.corpus.formats.records import OUTSIZED, Broken, Piece, Records, damage_of
from parejas.corpus.text import MAX_LINE, UNDECODED, TextFile, json_object

CHUNK = 1 << 20
_ARRAY = re.compile(r"[\ufeff\s]*\[")
_NAMED_ARRAY = re.compile(
    r'"(articles|art[ií]culos|noticias|news|items|data|results|records|documents|documentos|rows)"'
    r"\s*:\s*\[(?=\s*\{)",
    re.IGNORECASE,
)
_WRAPPED_ARRAY = re.compile(r"[\ufeff\s]*\{([^\[]{0,5000}?)" + _NAMED_ARRAY.pattern, re.IGNORECASE)
_INDENTED = re.compile(r"[\ufeff\s]*(?=\{\s*\n)")
_SPREAD_OUT = re.compile(r"[\ufeff\s]*(\[\s*\{|\{\n\s+\")")
_BETWEEN = re.compile(r"[\s,]*")
_NEXT_OBJECT = re.compile(r'\}\s{0,100},?\s{0,100}(?=\{\s{0,100}")')


def read_lines(piece: Piece) -> Records:
    with TextFile(piece.path) as file:
        misnamed = _SPREAD_OUT.match(file.read(100))
    return read_json(piece) if misnamed else records_of(_lines(piece), piece)


def read_json(piece: Piece) -> Records:
    """A `.json` file may hold an array, an object around one, or objects one after another."""
    with TextFile(piece.path) as file:
        head = file.read(CHUNK)
        wrapped = _WRAPPED_ARRAY.match(head)
        if wrapped and is_header(re.findall(r'"([^"]*)"\s*:', wrapped[1]), piece):
            wrapped = None  # A document that has a list of its own.
        if start := _ARRAY.match(head) or wrapped or _INDENTED.match(head):
            closed = start.re is not _INDENTED
            yield from records_of(_values(file, head[start.end() :], closed, bool(wrapped)), piece)
        else:
            yield from records_of(_lines(piece), piece)


def _lines(piece: Piece) -> Iterator[Row | Broken]:
    number = 0
    with TextFile(piece.path) as file:
        for number, raw in file.lines():
            line = decoded(where := f"line {number}", raw)
            if isinstance(line, Broken):
                yield line
            elif line.strip():
                try:
                    yield Row(where, json_object(line))
                except ValueError as error:
                    reason, _, detail = str(error).partition(" (")
                    yield Broken(where, reason, detail.removesuffix(")"))
        yield from damage_of(file.stream, f"line {number + 1}")


def _values(file: TextFile, text: str, closed: bool, wrapped: bool) -> Iterator[Row | Broken]:
    decoder = json.JSONDecoder(strict=False)
    start, number = 0, 1

    def extend() -> bool:
        nonlocal text, start
        more = file.read(max(CHUNK, len(text) - start))
        text, start = text[start:] + more, 0
        return bool(more)

    def skip_past(pattern: re.Pattern[str]) -> bool:
        nonlocal start
        while not (found := pattern.search(text, start)):
            start = max(start, len(text) - 400)
            if not extend():
                return False
        start = found.end()
        return True

    while True:
        where = f"item {number}"
        start = _BETWEEN.match(text, start).end()  # type: ignore[union-attr]
        if start == len(text):
            if extend():
                continue
            if closed and not file.stream.damage:
                yield Broken(where, "the rest of a damaged file", "the array is not closed")
            break
        if text[start] in "][" and closed:  # Some programs append one array to another.
            if wrapped:
                if not skip_past(_NAMED_ARRAY):
                    break
                continue
            closed, start = text[start] == "[", start + 1
            continue
        if text[start] == "[":
            closed, start = True, start + 1
            continue
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "nested too deeply, or a huge number")
            unfinished = "Unterminated" in cause or getattr(error, "pos", 0) > len(text) - 10
            outsized = unfinished and len(text) - start > MAX_LINE
            if unfinished and not outsized and extend():
                continue
            yield Broken(where, OUTSIZED) if outsized else Broken(where, "not valid JSON", cause)
            if not skip_past(_NEXT_OBJECT):
                break
            end = start
        else:
            if UNDECODED.search(text, start, end):
                yield undecoded(where)
            elif isinstance(value, str | dict):
                yield Row(where, value if isinstance(value, dict) else {"text": value})
            else:
                yield Broken(where, "not a JSON object")
        start, number = end, number + 1
    yield from damage_of(file.stream, where)

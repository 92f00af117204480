"""Finds the text, the date and the rest among the columns of a table."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from parejas.corpus.cleaning import normalise
from parejas.corpus.formats.records import (
    HTML,
    OUTSIZED,
    PLAIN,
    Broken,
    Filtered,
    Piece,
    Record,
    Records,
)
from parejas.corpus.text import MAX_LINE, UNDECODED
from parejas.errors import InputError
from parejas.similarity.words import fold

SAMPLE = 20
MAX_TITLE_ROWS = 10
# For all but the text, the first one that a record has is used.
USUAL = {
    "text": "text article body content contenido contenidos texto textos cuerpo articulo noticia "
    "articlebody articletext bodytext fulltext maintext cuerponoticia textonoticia html",
    "id": "id uid uuid identificador",
    "outlet": "outlet medio periodico diario newspaper publisher fuente source sourcedomain site",
    "url": "url link enlace urls links enlaces canonicalurl",
    "date": "date fecha fechas fechadepublicacion fechapublicacion published publishedat pubdate "
    "datepublished datepublish publishdate publisheddate publicationdate datetime timestamp",
    "title": "title titulo titulos titular headline",
}
_PAGE = re.compile(r"\s*<(!doctype html|html[\s>])", re.IGNORECASE)
_ARTICLE_ADDRESS = re.compile(r"https?://\S+$(?<!\.jpg)(?<!\.jpeg)(?<!\.png)(?<!\.webp)")
_WIKI_PAGE = re.compile(r"wikipedia\.org/\S*[?&]curid=(\d{1,12})$")


class Row(NamedTuple):
    where: str
    cells: dict[str, Any]


@lru_cache(maxsize=10_000)
def column_name(name: object) -> str:
    """One spelling for "Oración 1", "oracion_1" and "ORACION1"."""
    return re.sub(r"[\W_]", "", fold(str(name)[:100]))


def names_for(role: str, piece: Piece) -> list[str]:
    given = piece.fields.get(role)
    return list(map(column_name, given.split(","))) if given else USUAL[role].split()


def is_header(cells: Sequence[Any], piece: Piece) -> bool:
    return any(column_name(str(cell)) in names_for("text", piece) for cell in cells)


def no_field(piece: Piece, where: str, role: str, found: Iterable[Any]) -> InputError:
    given = piece.fields.get(role)
    what = f'no "{given}" field' if given else "no field has a usual name for the text"
    return InputError(
        f"{piece.path}, {where}: {what}. It has: {normalise(', '.join(map(str, found)))[:300]}. "
        f"Name the right one with --{role}-field."
    )


def under_header(header: Sequence[Any], cells: Sequence[Any]) -> dict[str, Any]:
    """A name that comes twice keeps both columns, so that the choice between them is refused."""
    row: dict[str, Any] = {}
    for number, (name, cell) in enumerate(zip(header, cells, strict=False)):
        row[str(name) if str(name) not in row else f"{name}{' ' * number}"] = cell
    return row


def records_of(rows: Iterable[Row | Broken | Filtered], piece: Piece) -> Records:
    rows = iter(rows)
    ahead = list(itertools.islice(rows, SAMPLE))
    sample = [row for row in ahead if isinstance(row, Row)]
    names = _choose(sample, piece) if sample else {role: names_for(role, piece) for role in USUAL}
    for row in itertools.chain(ahead, rows):
        yield _record(row, names) if isinstance(row, Row) else row


def _choose(sample: list[Row], piece: Piece) -> dict[str, list[str]]:
    where = sample[0].where
    found = list(dict.fromkeys(name for row in sample for name in row.cells))
    names = {role: names_for(role, piece) for role in USUAL}
    for role in {"text", *piece.fields}:
        if not any(column_name(name) in names[role] for name in found):
            raise no_field(piece, where, role, found)

    def holding(name: str) -> list[str]:
        cells = (row.cells.get(name) for row in sample)
        return [cell for cell in cells if isinstance(cell, str) and cell.strip()]

    if "text" not in piece.fields:
        usual = [name for name in found if column_name(name) in names["text"]]
        prose = [name for name in usual if any(" " in cell.strip() for cell in holding(name))]
        plain = [name for name in prose if column_name(name) != "html"] or prose
        if any(sum(bool(row.cells.get(name)) for name in plain) > 1 for row in sample):
            raise InputError(
                f"{piece.path}, {where}: the text could be in {' or '.join(plain)}. It has: "
                f"{', '.join(found)[:300]}. Name the right one with --text-field."
            )
        names["text"] = [*map(column_name, plain), *names["text"]]
    if not any(column_name(name) in names["url"] for name in found):
        addresses = [
            name
            for name in found
            if len(set(filter(_ARTICLE_ADDRESS.match, holding(name)))) > max(1, 0.9 * len(sample))
        ]
        names["url"] += map(column_name, addresses if len(addresses) == 1 else [])
    return names


def _record(row: Row, names: dict[str, list[str]]) -> Record | Broken:
    cells = {column_name(name): cell for name, cell in row.cells.items()}
    name = next((name for name in names["text"] if name in cells), None)
    if name is None:
        return Broken(row.where, "no text field", f"it has {normalise(', '.join(row.cells))[:200]}")
    text = cells[name] if cells[name] == cells[name] else None  # pandas writes NaN for none.
    if isinstance(text, list) and all(isinstance(paragraph, str) for paragraph in text):
        text = "\n".join(text)
    if not isinstance(text := text or "", str):
        return Broken(row.where, "text that is not a string", f"it is a {type(text).__name__}")
    if len(text) > MAX_LINE:
        return Broken(row.where, OUTSIZED)
    facts = {role: next(_values(cells, names[role]), None) for role in USUAL if role != "text"}
    page = _WIKI_PAGE.search(facts["url"] or "")  # as wikiextractor writes it
    return Record(
        row.where,
        text.encode(errors="ignore").decode(),  # JSON can escape half of a character.
        HTML if _PAGE.match(text) else PLAIN,
        **facts,
        page_id=int(page[1]) if page else None,
        revision=as_id(cells.get("revid")) if page else None,
    )


def _values(cells: dict[str, Any], names: list[str]) -> Iterator[str]:
    for cell in (cells.get(name) for name in names if name in cells):
        if cell is not None and cell == cell and not isinstance(cell, dict | list):
            value = normalise(str(cell)[:5000])
            if value not in ("", "NA", "NaN", "nan", "NULL", "null", "None", "N/A"):
                yield value


def as_id(value: object) -> int | None:
    return int(str(value)) if re.fullmatch(r"[0-9]{1,12}", str(value)) else None


def undecoded(where: str) -> Broken:
    return Broken(where, "bytes in another encoding", "save the file as UTF-8")


def decoded(where: str, line: str | None) -> str | Broken:
    """A line from `TextFile.lines`, if it can be used."""
    if line is None:
        return Broken(where, OUTSIZED)
    if UNDECODED.search(line):
        return undecoded(where)
    return Broken(where, "not text", "it holds a null byte") if "\0" in line else line

"""Excel workbooks: every sheet that has a column of text."""

import itertools
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from typing import Any

lazy import openpyxl

from parejas.corpus.formats.fields import (
    MAX_TITLE_ROWS,
    Row,
    is_header,
    no_field,
    records_of,
    under_header,
)
from parejas.corpus.formats.records import Broken, Filtered, Piece, Records
from parejas.corpus.streams import MAX_EXPANSION, expands_too_far
from parejas.errors import InputError

MAX_UNPACKED = 1_000_000_000  # All the strings of a workbook are held in memory.


def read(piece: Piece) -> Records:
    first_rows = []
    with piece.path.open("rb") as file, closing(_open(file, piece)) as book:
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # Some programs record a wrong size.
            rows = _filled_rows(sheet)
            top = []
            for row in itertools.islice(rows, MAX_TITLE_ROWS):
                top.append(row)
                if isinstance(row, Row) and is_header(header := row.cells["cells"], piece):
                    yield from records_of(_named(rows, header), piece)
                    break
            else:
                first_rows.append(top)
        # A sheet of notes or totals is passed over, but not one that holds articles.
        unread = [top for top in first_rows if sum(map(_has_prose, top)) > 2]
        if len(first_rows) < len(book.worksheets) and not unread:
            names = (top[0].where.rpartition(",")[0] for top in first_rows if top)
            yield from (Filtered(f"{name} has no column of text") for name in names)
            return
    first_rows = unread or first_rows
    seen = [row for top in first_rows for row in top if isinstance(row, Row)]
    yield from (row for top in first_rows for row in top if isinstance(row, Broken))
    if seen:
        cells = [[cell for cell in row.cells["cells"] if cell is not None] for row in seen]
        widest = cells.index(max(cells, key=len))
        raise no_field(piece, seen[widest].where, "text", cells[widest])


def _has_prose(row: Row | Broken) -> bool:
    return isinstance(row, Row) and any(str(c).count(" ") >= 8 for c in row.cells["cells"])


def _open(file: Any, piece: Piece) -> Any:
    try:
        unpacked = sum(member.file_size for member in zipfile.ZipFile(file).infolist())
        if unpacked > MAX_UNPACKED or expands_too_far(piece.path.stat().st_size, unpacked):
            raise ValueError(
                f"it expands past the limit of {MAX_UNPACKED:,} bytes or {MAX_EXPANSION} times its "
                "size, so save it as CSV"
            )
        with warnings.catch_warnings(action="ignore"):  # about styles
            return openpyxl.load_workbook(file, read_only=True, data_only=True)
    except Exception as error:  # The zip and XML readers have error types of their own.
        raise InputError(f"{piece.path} cannot be read as a workbook: {error}.") from None


def _filled_rows(sheet: Any) -> Iterator[Row | Broken]:
    number = 0
    try:
        for number, cells in enumerate(sheet.values, 1):
            if any(cell is not None and str(cell).strip() for cell in cells):
                yield Row(f"sheet {sheet.title}, row {number}", {"cells": cells})
    except Exception as error:
        where = f"sheet {sheet.title}, row {number + 1}"
        yield Broken(where, "the rest of a damaged file", str(error))


def _named(rows: Iterator[Row | Broken], header: tuple[Any, ...]) -> Iterator[Row | Broken]:
    for row in rows:
        if isinstance(row, Row):  # A row ends at its last filled cell.
            row = Row(row.where, under_header(header, [*row.cells["cells"], *[None] * len(header)]))
        yield row

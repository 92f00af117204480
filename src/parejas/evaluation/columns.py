"""Reads a table by what its columns hold, under any of their usual names."""

from collections.abc import Callable, Iterator, Mapping, Set
from typing import Any

import numpy as np

from parejas.corpus.formats.fields import column_name
from parejas.errors import InputError
from parejas.evaluation.cells import Cells
from parejas.evaluation.problems import Problems
from parejas.evaluation.rows import Row, RowFile, filled, header_in, narrowest

Names = dict[str, Any]  # the key of each column's cells, by its `column_name`
Roles = Mapping[str, str]  # each role's usual names, best first, with spaces between them
_NO = frozenset(["", "0", "0.0", "false", "falso", "f", "no", "n", "-", "nan", "none", "null"])
_HELD_OUT = ("test", "dev", "val", "trial", "eval", "held", "prueba", "desarrollo")


class Table:
    """`is_header` tells the header from a title above it. A table may have neither."""

    def __init__(self, rows: RowFile, is_header: Callable[[Names], bool]) -> None:
        self.rows = rows
        sample = self.rows.sample()
        if self.rows.format in ("txt", "tsv") and all(len(row.cells) == 1 for row in sample):
            other = RowFile(rows.path, "csv", rows.name)  # It was saved with another separator.
            self.rows, sample = other, other.sample()
        self.header: Row | None = None
        self.spellings = {key: key for row in sample for key in row.cells if self.rows.named}
        found = None if self.rows.named else header_in(sample, lambda r: is_header(_names(r.cells)))
        if found is not None:
            self.header, sample = sample[found], sample[found + 1 :]
            self.spellings = self.header.cells
        if not sample:
            raise InputError(f"{rows.name} has a header and no rows.")
        self.sample, self.names = sample, _names(self.spellings)

    def lacking(self, what: str, cure: str) -> InputError:
        """It shows no cells but the header's, since they may be workers' ids."""
        found = " | ".join(map(str, self.spellings.values()))[:1000]
        return InputError(
            f"{self.rows.name} has no {what}. {cure}" + (f" It has: {found}" if found else "")
        )

    def columns(
        self, keys: Set[Any], problems: Problems
    ) -> tuple[dict[Any, Cells], Callable[[int], str]]:
        """The cells of `filled_rows` under those keys, and where the row of each position is."""
        start = self.sample[0].line
        plain = self.header and self.rows.plain_columns(start, len(self.spellings))
        # An empty row or a second header would show in the first column.
        if plain and {"", *map(str.strip, self.spellings.values())}.isdisjoint(plain[0]):
            known, empty = dict(enumerate(plain)), np.full(len(plain[0]), "", object)
            cells = {key: known.get(key, empty) for key in keys}
            return cells, lambda position: self.rows.where(Row(start + position, {}))
        places, lists = [], {key: list[str]() for key in keys}
        for row, own in self.filled_rows(problems):
            places.append(self.rows.where(row))
            for key, column in lists.items():
                column.append(own.get(key, ""))
        return {key: np.array(own, object) for key, own in lists.items()}, places.__getitem__

    def filled_rows(self, problems: Problems) -> Iterator[tuple[Row, dict[Any, str]]]:
        """Each row, and the text of its cells that hold something."""
        usual = narrowest(self.sample)
        heading = {k: c.strip() for k, c in filled(self.header).items()} if self.header else {}
        names = set(heading.values())
        for row in self.rows:
            texts = (
                (key, str(cell).strip()) for key, cell in row.cells.items() if cell is not None
            )
            cells = {key: text for key, text in texts if text}
            if not cells or row.line < self.sample[0].line:
                continue
            if len(cells) == len(names) and names.issuperset(cells.values()):  # Joined files.
                if cells != heading:
                    raise InputError(f"{self.rows.where(row)}: a second header, in another order.")
                continue
            if self.header and (misfit := self.rows.misfit(row, self.header, usual)):
                problems.add(self.rows.where(row), misfit)
            else:
                yield row, cells


def is_set(flag: str) -> bool:
    return flag.lower() not in _NO


def is_held_out(split: str) -> bool:
    return split.strip().lower().startswith(_HELD_OUT)


def key_of(names: Names, usual: str) -> Any:
    return next((names[name] for name in usual.split() if name in names), None)


def keys_of(names: Names, roles: Roles) -> dict[str, Any]:
    """The key of each role that has a column."""
    return {role: key for role in roles if (key := key_of(names, roles[role])) is not None}


def _names(cells: dict[Any, Any]) -> Names:
    return {column_name(name): key for key, name in reversed(cells.items())}

"""Finds the two sentences in each row of a user's file."""

import itertools
import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from statistics import fmean
from typing import Any

from parejas.corpus.cleaning import normalise
from parejas.corpus.formats.fields import column_name
from parejas.errors import InputError
from parejas.evaluation.rows import (
    MAX_TITLE_ROWS,
    Row,
    RowFile,
    as_number,
    filled,
    header_in,
    narrowest,
)

MAX_CHARACTERS = 20_000  # Alignment compares every word with every other.
Pair = tuple[str, str]

_FIRST = re.compile(
    r"(sentence|sent|s|text|texto|frase|oracion|enunciado|question|pregunta|phrase|word|palabra|w)([1a])"
)
_COUPLES = [
    ("premise", "hypothesis"),
    ("text", "hypothesis"),
    ("phrase", "paraphrase"),
    ("premisa", "hipotesis"),
    ("anchor", "positive"),
    ("source", "target"),
    ("original", "parafrasis"),
    ("original", "paraphrase"),
]


def texts_in(pair: object, counts: Container[int], what: str, where: str) -> list[str]:
    """Of a pair that a program gives."""
    texts = list(pair) if isinstance(pair, Iterable) and not isinstance(pair, str | dict) else []
    if len(texts) not in counts or not all(isinstance(text, str) for text in texts):
        raise InputError(f"{where}: expected two {what}, and got {pair!r:.80}.")
    return texts


def checked_pair(pair: object, where: str) -> Pair:
    """The two sentences as mining would spell them."""
    texts = texts_in(pair, [2], "sentences", where)
    if max(map(len, texts)) > MAX_CHARACTERS:
        raise InputError(f"{where}: a sentence passes the limit of {MAX_CHARACTERS:,} characters.")
    first, second = map(normalise, texts)
    if not first or not second:
        raise InputError(f"{where}: the {'second' if first else 'first'} sentence is empty.")
    return first, second


class PairFile:
    """Yields every row with its pair, or with None if it is empty, a title or the header."""

    def __init__(self, rows: RowFile, columns: Sequence[str] = ()) -> None:
        """`columns` has the names or the numbers of the two columns, where the user gives them."""
        if isinstance(columns, str) or len(columns) not in (0, 2):
            raise InputError(f"--columns needs two columns, and got {columns!r:.80}.")
        self.rows = rows
        sample = rows.sample()
        numbers = [int(c) - 1 for c in columns if c.isdecimal() and int(c) and not rows.named]
        wanted = () if len(numbers) == 2 else columns
        self.titles: list[Row] = []
        self.header: Row | None = None
        if not rows.named:
            self.titles, self.header = _heading(sample, wanted, guess=rows.format != "txt")
            sample = sample[len(self.titles) + bool(self.header) :]
        if not sample:
            raise InputError(f"{rows.name} has a header and no pair.")
        self.sample, self._usual = sample, narrowest(sample)
        # By the key of each column's cells.
        self.names = {key: key for row in sample for key in row.cells} if rows.named else {}
        self.names |= self.header.cells if self.header else {}
        self.keys = (numbers if len(numbers) == 2 else []) or _named_columns(self.names, wanted)
        if not self.keys and wanted:
            raise InputError(f"{rows.name} has no columns {' and '.join(wanted)}{self._found()}")
        if self.keys and self.keys[0] == self.keys[1]:
            raise InputError("--columns needs two different columns.")
        self.guessed = not self.keys
        self.keys = self.keys or self._prose_columns()
        self.width = 0 if rows.named else max(len(self.names), max(self.keys) + 1, _width(sample))

    @property
    def columns(self) -> dict[str, Any]:
        """The key of each column, by its `column_name`."""
        return {column_name(name): key for key, name in self.names.items()}

    def _found(self) -> str:
        return (
            ". It has: " + " | ".join(map(str, (self.names or self.sample[0].cells).values()))[:200]
        )

    def _prose_columns(self) -> list[Any]:
        counts = Counter(key for row in self.sample for key in filled(row))
        usual = [key for key, count in counts.items() if count > len(self.sample) / 2]
        words = {key: fmean(_words(row.cells.get(key)) for row in self.sample) for key in usual}
        if (
            not self.rows.named
            and len(usual) <= 2
            and (all(words.values()) or len(self.sample) < 3)
        ):
            return sorted(usual) if len(usual) == 2 else [0, 1]
        second, third = sorted([*words.values(), 0, 0, 0], reverse=True)[1:3]
        if third >= 0.4 * second:
            raise InputError(
                f"{self.rows.where(self.sample[0])}: expected two sentences, and cannot tell which "
                f"columns hold them. Give their names or numbers with --columns{self._found()}"
            )
        return [key for key in usual if words[key] >= second]

    def __iter__(self) -> Iterator[tuple[Row, Pair | None]]:
        for row in self.rows:
            cells = filled(row)
            if self.rows.named:  # A field may first appear far down.
                self.names |= {key: key for key in row.cells}
            yield row, self._pair(row, cells) if cells and row.line >= self.sample[0].line else None

    def pairs(self) -> Iterator[Pair]:
        return (pair for _, pair in self if pair)

    def _pair(self, row: Row, cells: dict[Any, Any]) -> Pair:
        where = self.rows.where(row)
        missing = [key for key in self.keys if key not in row.cells]
        if self.rows.named and missing:
            raise InputError(f'{where}: no "{missing[0]}" field.')
        if self.header:
            self.rows.require_fit(row, self.header, self._usual)
        if missing or (self.width and max(cells) >= self.width):
            separator = "tabs" if self.rows.separator == "\t" else f'"{self.rows.separator}"'
            raise InputError(
                f"{where}: expected two sentences, in {self.width} columns separated by "
                f"{separator}, and found {len(row.cells)}."
            )
        return checked_pair([cells.get(key, "") for key in self.keys], where)


def _heading(sample: list[Row], wanted: Sequence[str], guess: bool) -> tuple[list[Row], Row | None]:
    """The title rows and the header. With `guess`, a header need not have names that we know."""
    if (position := header_in(sample, lambda row: _named_columns(row.cells, wanted))) is not None:
        return sample[:position], sample[position]
    titles = list(itertools.takewhile(lambda row: list(filled(row)) == [0], sample))
    if len(titles) > MAX_TITLE_ROWS or len(titles) == len(sample):
        return [], None
    first, *rest = sample[len(titles) :]
    cells = filled(first)
    if guess and list(cells.values()) == list(map(str, range(len(cells)))):  # as pandas writes it
        return titles, first
    if (
        not guess
        or not rest
        or any(as_number(c) is not None or c[-1] in ".!?" for c in cells.values())
    ):
        return titles, None
    below = [[row.cells.get(key, "") for row in rest] for key in cells]
    over_numbers = any(all(as_number(cell) is not None for cell in column) for column in below)
    over_prose = sum(fmean(map(_words, column)) >= 4 for column in below) >= 2
    short = max(map(_words, cells.values())) <= 2
    return titles, first if over_numbers or (short and over_prose) else None


def _named_columns(names: dict[Any, Any], wanted: Sequence[str]) -> list[Any]:
    """The keys of the sentences' two columns, if `names` says which they are."""
    keys = {column_name(name): key for key, name in names.items()}
    firsts = filter(None, map(_FIRST.fullmatch, keys))
    usual = [(first[0], first[1] + {"1": "2", "a": "b"}[first[2]]) for first in firsts] + _COUPLES
    for couple in [tuple(map(column_name, wanted))] if wanted else usual:
        if keys.keys() >= set(couple):
            return [keys[name] for name in couple]
    return []


def _width(sample: list[Row]) -> int:
    """The usual number of columns. A rare extra one is a separator inside a sentence."""
    widths = sorted(max(filled(row)) + 1 for row in sample)
    return int(widths[(len(widths) - 1) * 9 // 10])


def _words(cell: object) -> int:
    return sum(any(map(str.isalpha, word)) for word in str(cell or "")[:500].split())

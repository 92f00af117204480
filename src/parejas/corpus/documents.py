"""Reads the documents of a corpus, and keeps count of what it cannot use."""

import datetime
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from parejas.corpus.dates import figure_order, parse_date
from parejas.corpus.records import BrokenRecord, Record, field_name, format_of, uncompressed_name
from parejas.corpus.sentences import usable_sentences
from parejas.corpus.splitting import normalise
from parejas.corpus.text import UNDECODED, numbered_lines, require_file
from parejas.errors import InputError

EXAMPLES = 10
CHECKED_AHEAD = 100
# A file with more broken records than both of these is in the wrong form, not merely damaged.
MAX_BROKEN = 20
MAX_BROKEN_SHARE = 0.2


class Document(NamedTuple):
    record: str  # the user's own id, else the line number
    source: str
    url: str | None
    date: datetime.date | None
    text: str


class CorpusReader:
    """Iterate over it once, then read its counts."""

    def __init__(self, path: Path, text_field: str) -> None:
        self.path = require_file(path)
        self.records = 0
        self.dropped: Counter[str] = Counter()
        self.unread_dates = 0
        self.problems: list[str] = []  # the first few, each with its file and line
        self._text_field = field_name(text_field)
        self._parse = format_of(path)
        self._name = uncompressed_name(path).stem
        self._first_broken = ""
        self._orders: Counter[str] = Counter()
        self._first_in_order: dict[str, str] = {}

    def __iter__(self) -> Iterator[Document]:
        broken = documents = 0
        for number, line in numbered_lines(self.path):
            if not line.strip():
                continue
            self.records += 1
            try:
                document = self._document(number, line)
            except BrokenRecord as error:
                broken += 1
                self.dropped[error.reason] += 1
                self._first_broken = self._first_broken or f"{self.path}, line {number}: {error}"
                self._show(number, f"skipped, {error}")
                self._check_share(broken, at_least=0.9)
                continue
            if document.text.strip():
                documents += 1
                yield document
            else:
                self.dropped["empty text"] += 1
        self._check_share(broken, at_least=MAX_BROKEN_SHARE)
        if not documents:
            raise InputError(
                f"{self._first_broken}. The file has no usable record."
                if broken
                else f"{self.path} is empty: it has no document with text."
            )
        if self._orders["month first"] > documents / 100:
            raise InputError(
                f"{self._first_in_order['month first']} has the month first, so a date such as "
                "03/04/2023 in this file is ambiguous. Write dates as 2023-04-03, or with the day "
                "first."
            )
        if self._orders["either"] and not self._orders["day first"]:
            self.problems.append(
                f"{self._first_in_order['either']} is read with the day first, though no date in "
                "the file proves that order. If it is wrong, write dates as 2023-04-03."
            )

    def _check_share(self, broken: int, at_least: float) -> None:
        if broken > max(MAX_BROKEN, at_least * self.records):
            raise InputError(
                f"{self._first_broken}. {broken:,} of the first {self.records:,} records are "
                "broken, which is too many to skip."
            )

    def _show(self, number: int, problem: str) -> None:
        if len(self.problems) < EXAMPLES:
            self.problems.append(f"{self.path}, line {number}: {problem}")

    def _document(self, number: int, line: str) -> Document:
        if UNDECODED.search(line):
            raise BrokenRecord("bytes in another encoding", "save the file as UTF-8")
        record = self._parse(line, self._text_field)
        if self._text_field not in record:
            fields = normalise(", ".join(record))[:200]
            raise BrokenRecord(
                f'no "{self._text_field}" field', f"it has {fields}; --text-field names another"
            )
        text = record[self._text_field] or ""
        if not isinstance(text, str):
            raise BrokenRecord("text that is not a string", f"it is a {type(text).__name__}")
        url = _field(record, "url")
        return Document(
            record=_field(record, "id") or str(number),
            source=_field(record, "outlet") or _host(url) or self._name,
            url=url,
            date=self._date(number, _field(record, "date")),
            text=text.encode(errors="ignore").decode(),  # JSON can escape half of a character.
        )

    def _date(self, number: int, value: str | None) -> datetime.date | None:
        day = parse_date(value) if value else None
        if value and not day:
            self.unread_dates += 1
            self._show(number, f"kept without a date, since {value[:40]!r} is not one")
        if order := figure_order(value or ""):
            self._orders[order] += 1
            self._first_in_order.setdefault(order, f"{self.path}, line {number}: the date {value}")
        return day


def check_corpus(path: Path, text_field: str) -> None:
    """Raise what can be known from the start of a file."""
    dropped: Counter[str] = Counter()
    usable = False
    for count, document in enumerate(CorpusReader(path, text_field), 1):
        usable = usable or any(usable_sentences(document.text, dropped))
        if usable and count >= CHECKED_AHEAD:
            return
    if not usable:
        reasons = "; ".join(f"{reason}: {count:,}" for reason, count in dropped.items())
        raise InputError(f"{path} has no sentence to mine ({reasons or 'no visible text'}).")


def _field(record: Record, name: str) -> str | None:
    value = record.get(name)
    if not isinstance(value, str | int | float) or value != value:  # pandas writes NaN for none.
        return None
    return normalise(str(value)) or None


def _host(url: str | None) -> str | None:
    try:
        host = urlsplit(url or "").hostname
    except ValueError:
        return None
    return host and host.removeprefix("www.")

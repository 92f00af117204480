"""From the records of a file to documents."""

import datetime
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import urlsplit

from parejas.corpus.articles import article_of
from parejas.corpus.cleaning import normalise
from parejas.corpus.dates import figure_order, parse_date
from parejas.corpus.formats import format_of
from parejas.corpus.formats.records import HTML, PLAIN, Broken, Filtered, Piece, Record, Records
from parejas.corpus.tally import EMPTY, Tally
from parejas.corpus.wiki.rendering import render
from parejas.errors import InputError


class Document(NamedTuple):
    record: str  # the user's own id, else its place in its file
    source: str
    url: str | None
    date: datetime.date | None
    title: str | None
    page_id: int | None
    revision: int | None
    text: str
    markup: str  # until `rendered`


def read_documents(piece: Piece, corpus: str, tally: Tally) -> Iterator[Document]:
    dates = _Dates(piece, tally)
    before = tally.records
    for record in _records(piece):
        tally.records += 1
        if isinstance(record, Broken):
            tally.count_broken(piece.path, record)
            if not piece.member and not before:
                tally.require_few_broken(0.9)
        elif isinstance(record, Filtered):
            tally.dropped[record.reason] += 1
        elif not record.text.strip():
            tally.dropped[EMPTY] += 1
        else:
            place = record.where.removeprefix("line ")
            if piece.member or not place:
                place = ", ".join(filter(None, [piece.path.name, record.where]))
            yield Document(
                record=record.id or normalise(place),
                source=_outlet(record) or _host(record.url) or normalise(corpus),
                url=record.url,
                date=dates.read(record),
                title=record.title,
                page_id=record.page_id,
                revision=record.revision,
                text=record.text,
                markup=record.markup,
            )
    dates.require_one_order(tally.records - before)


def rendered(document: Document, tally: Tally) -> Document | None:
    """The document as plain text. This is the slow part of reading, so workers share it."""
    if document.markup == PLAIN:
        return document
    try:
        if document.markup != HTML:
            return document._replace(text=render(document.text, document.title), markup=PLAIN)
        article = article_of(document.text, document.url)
    except (ValueError, RecursionError) as error:
        reason = str(error) if isinstance(error, ValueError) else "a page nested too deeply"
        tally.count_broken(document.source, Broken(document.title or document.record, reason))
        return None
    if not article:
        tally.dropped["a page with no article"] += 1
        return None
    return document._replace(
        source=document.source if document.url else _host(article.url) or document.source,
        url=article.url,
        date=document.date or (parse_date(article.date) if article.date else None),
        title=document.title or article.title,
        text=article.text,
        markup=PLAIN,
    )


def _records(piece: Piece) -> Records:
    format = format_of(piece.path)
    assert format
    try:
        yield from format.read(piece)
    except InputError as error:
        if not piece.member:
            raise
        cause = str(error).removeprefix(str(piece.path)).strip(", .")
        yield Broken("", "a file that is no corpus", cause, piece.path.stat().st_size)


class _Dates:
    """A date such as 03/04/2023 has the day first, unless its file shows otherwise."""

    def __init__(self, piece: Piece, tally: Tally) -> None:
        self._path, self._tally = piece.path, tally
        self._orders: Counter[str] = Counter()
        self._first_in_order: dict[str, str] = {}

    def read(self, record: Record) -> datetime.date | None:
        if not record.date:
            return None
        place = f"{self._path}, {record.where}"
        if not (day := parse_date(record.date)):
            self._tally.unread_dates += 1
            self._tally.show(f"{place}: kept without a date, since {record.date[:40]!r} is not one")
        if order := figure_order(record.date):
            self._orders[order] += 1
            self._first_in_order.setdefault(order, f"{place}: the date {record.date}")
        return day

    def require_one_order(self, records: int) -> None:
        if self._orders["month first"] > records / 100:
            raise InputError(
                f"{self._first_in_order['month first']} has the month first, so a date such as "
                "03/04/2023 in this file is ambiguous. Write dates as 2023-04-03, or with the day "
                "first."
            )
        if self._orders["either"] and not self._orders["day first"]:
            self._tally.show(
                f"{self._first_in_order['either']} is read with the day first, though no date in "
                "the file proves that order. If it is wrong, write dates as 2023-04-03."
            )


def _outlet(record: Record) -> str | None:
    """A column named "source" may hold each article's address."""
    return _host(record.outlet) or record.outlet


def _host(url: str | None) -> str | None:
    try:
        host = urlsplit(url or "").hostname
    except ValueError:
        return None
    return host and host.removeprefix("www.")

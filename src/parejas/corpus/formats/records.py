"""What the reader of each format takes, and what it yields."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from parejas.corpus.streams import Stream
from parejas.corpus.text import MAX_LINE

OUTSIZED = f"a record of more than {MAX_LINE:,} characters"
PLAIN, HTML, WIKITEXT = "", "html", "wikitext"


class Piece(NamedTuple):
    """A file, or the part of one that a worker can read by itself."""

    path: Path
    fields: Mapping[str, str] = {}  # the user's names for the text, the date and so on
    member: bool = False  # of a folder or a glob
    part: Sequence[int] = ()  # row groups of Parquet, or the offsets that bound a dump's streams


class Record(NamedTuple):
    where: str  # such as "line 3"
    text: str
    markup: str = PLAIN
    id: str | None = None
    outlet: str | None = None
    url: str | None = None
    date: str | None = None
    title: str | None = None
    page_id: int | None = None
    revision: int | None = None


class Filtered(NamedTuple):
    """A sound record that is not wanted."""

    reason: str


class Broken(NamedTuple):
    """A record that cannot be read. The rest of its file may be sound."""

    where: str
    reason: str
    detail: str = ""
    unread: int = 0  # bytes lost with it, where they may hold many records


Records = Iterator[Record | Filtered | Broken]


def damage_of(stream: Stream, where: str) -> Iterator[Broken]:
    if stream.damage:
        yield Broken(where, "the rest of a damaged file", stream.damage, stream.unread)

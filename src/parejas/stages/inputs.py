"""The corpora of a run: found, hashed and looked into, before anything starts."""

import itertools
import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from xxhash import xxh3_64_intdigest, xxh3_128

from parejas.corpus.documents import read_documents
from parejas.corpus.formats import PAGE, format_of
from parejas.corpus.formats.records import Piece
from parejas.corpus.locating import Corpus, NoFiles, locate
from parejas.corpus.tally import Tally
from parejas.errors import InputError
from parejas.ids import text_id
from parejas.settings import Settings
from parejas.store.manifest import Input
from parejas.store.shards import checksum
lazy from parejas.web.files import cached_copy, without_secrets

CHECKED_AHEAD = 100
Row = dict[str, Any]  # of `tables.INPUTS`


class InputFile(NamedTuple):
    piece: Piece
    size: int
    row: Row
    new: bool  # Its content has not been read, or not with these fields and on this side.

    def after_reading(self, records: int) -> Row:
        """If it was written to meanwhile, we do not know what was read, and will read it again."""
        with suppress(OSError):
            if _signature(self.piece.path) == self.row["signature"]:
                return self.row | {"records": records}
        return self.row | {"digest": ""}


class Checked(NamedTuple):
    corpus: Corpus
    files: list[InputFile]
    against: bool

    @property
    def input(self) -> Input:
        digest = xxh3_128(json.dumps([file.row["digest"] for file in self.files]).encode())
        return Input(path=self.corpus.given, digest=digest.hexdigest(), against=self.against)

    def require_read(self, tally: Tally) -> None:
        """Judge the tally of its new files as a part of the whole corpus."""
        earlier = sum(file.row["records"] for file in self.files if not file.new)
        whole = tally.model_copy(update={"records": tally.records + earlier})
        whole.require_read(self.corpus.given, sum(file.size for file in self.files))


@dataclass(frozen=True)
class Inputs:
    corpora: list[Checked] = field(default_factory=list)
    known: list[Row] = field(default_factory=list)
    # The digests of files that were read in another way. Their documents give way.
    misread: list[str] = field(default_factory=list)
    changed_sides: bool = False

    def new(self) -> Iterator[tuple[Checked, InputFile]]:
        return ((own, file) for own in self.corpora for file in own.files if file.new)


def checked_inputs(
    main: Sequence[str],
    against: Sequence[str],
    settings: Settings,
    say: Callable[[str], None],
    known: Sequence[Row] = (),
) -> Inputs:
    """`known` has the files that the run has read."""
    if not main and not known:
        raise InputError("Name at least one corpus.")
    memory, checked = _Memory(known), []
    for side, names in ((False, main), (True, against)):
        located = [_located(name, settings, say, bool(known)) for name in names]
        corpora = [corpus for corpus in located if corpus.files]
        if names and not corpora and not known:
            raise InputError(f"{names[0]} is the index of a dump. Name the dump itself.")
        for corpus in _with_pages_together(corpora):
            files = [memory.recall(piece, side) for piece in corpus.files]
            checked.append(Checked(corpus, files, side))
            _check_ahead(checked[-1], bool(known))
    return Inputs(checked, list(known), sorted(memory.misread), memory.changed_sides)


def _located(name: str, settings: Settings, say: Callable[[str], None], adding: bool) -> Corpus:
    if name.lower().startswith(("http://", "https://")):
        copy = cached_copy(name, say)
        return locate(str(copy), settings.fields())._replace(given=without_secrets(name))
    if name.lower().startswith("s3://"):
        raise InputError("A corpus is a file, a folder, a glob or an http(s) URL, and not in S3.")
    try:
        return locate(name, settings.fields())
    except NoFiles:
        if not adding:
            raise
        say(f"{name} has no corpus file now. What the run has from it stays.")
        return Corpus(name, name, [], [])


def _with_pages_together(corpora: list[Corpus]) -> list[Corpus]:
    """A shell turns `*.html` into many names, and one bad page among them is one bad record."""
    joined = []
    for name, group in itertools.groupby(corpora, _folder_of_page):
        first, *rest = own = list(group)
        if name is None or not rest:
            joined += own
        else:
            files = [corpus.files[0]._replace(member=True) for corpus in own]
            joined.append(Corpus(f"{first.given} and {len(rest):,} more", name, files, []))
    return joined


def _folder_of_page(corpus: Corpus) -> str | None:
    piece = corpus.files[0]
    return corpus.name if not piece.member and format_of(piece.path) is PAGE else None


class _Memory:
    """Knows a file by its content, wherever it is now."""

    def __init__(self, known: Sequence[Row]) -> None:
        self._by_path = {row["path"]: row for row in known}
        self._by_digest = {row["digest"]: row for row in known}
        self._main: set[str] = set()
        self.misread: set[str] = set()
        self.changed_sides = False

    def recall(self, piece: Piece, against: bool) -> InputFile:
        path = xxh3_64_intdigest(os.fsencode(piece.path.resolve()))
        here = self._by_path.get(path)
        try:
            size, signature = piece.path.stat().st_size, _signature(piece.path)
            untouched = here and here["digest"] and here["signature"] == signature
            digest = here["digest"] if here and untouched else checksum(piece.path)
        except OSError as error:
            raise InputError(f"{piece.path} cannot be read: {error.strerror}.") from None
        twice = against and digest in self._main  # A file on both sides is on the first.
        self._main.update([] if against else [digest])
        how = {"against": against and not twice, "fields": json.dumps(piece.fields, sort_keys=True)}
        same = self._by_digest.get(digest)
        earlier = same or here
        otherwise = bool(earlier and not how.items() <= earlier.items())
        if earlier and otherwise and (same or _has_grown(piece.path, earlier)):
            self.misread.add(earlier["digest"])
            self.changed_sides |= earlier["against"] != how["against"]
        row = {"path": path, "digest": digest, "size": size, "signature": signature, **how}
        row["records"] = same["records"] if same else 0
        return InputFile(piece, size, row, new=not twice and (not same or otherwise))


def _signature(path: Path) -> int:
    facts = path.stat()
    return text_id(f"{facts.st_size} {facts.st_mtime_ns} {facts.st_ctime_ns}")


def _has_grown(path: Path, earlier: Row) -> bool:
    digest, left = xxh3_128(), earlier["size"]
    with path.open("rb") as file:
        while block := file.read(min(left, 1 << 20)):
            digest.update(block)
            left -= len(block)
    return bool(digest.hexdigest() == earlier["digest"])


def _check_ahead(checked: Checked, adding: bool) -> None:
    """Raise what can be known from the start of a corpus."""
    tally, new = Tally(), [file.piece for file in checked.files if file.new]
    documents = (d for piece in new for d in read_documents(piece, checked.corpus.name, tally))
    ahead = sum(1 for _ in itertools.islice(documents, CHECKED_AHEAD))
    if ahead < CHECKED_AHEAD and (tally.broken or not adding):  # A night may bring no news.
        checked.require_read(tally)

"""The corpora of a run: found, looked into and hashed, before anything starts."""

import hashlib
import itertools
import json
from collections.abc import Callable, Sequence
from typing import NamedTuple

from xxhash import xxh3_128

from parejas.corpus.documents import read_documents
from parejas.corpus.formats import PAGE, format_of
from parejas.corpus.locating import Corpus, locate
from parejas.corpus.tally import Tally
from parejas.errors import InputError
from parejas.settings import Settings
from parejas.store.manifest import Input

CHECKED_AHEAD = 100


class Checked(NamedTuple):
    corpus: Corpus
    digests: list[str]  # of each file
    against: bool

    @property
    def size(self) -> int:
        return sum(piece.path.stat().st_size for piece in self.corpus.files)

    @property
    def input(self) -> Input:
        digest = xxh3_128(json.dumps(self.digests).encode()).hexdigest()
        return Input(path=self.corpus.given, digest=digest, against=self.against)


def checked_corpora(
    main: Sequence[str], against: Sequence[str], settings: Settings, say: Callable[[str], None]
) -> list[Checked]:
    if not main:
        raise InputError("Name at least one corpus.")
    checked = []
    for side, names in ((False, main), (True, against)):
        corpora = [corpus for name in names if (corpus := _located(name, settings, say)).files]
        if names and not corpora:
            raise InputError(f"{names[0]} is the index of a dump. Name the dump itself.")
        checked += [_checked(corpus, side) for corpus in _with_pages_together(corpora)]
    return checked


def _located(name: str, settings: Settings, say: Callable[[str], None]) -> Corpus:
    if not name.lower().startswith(("http://", "https://")):
        return locate(name, settings.fields())
    from parejas.web.files import cached_copy, without_secrets

    copy = cached_copy(name, say)
    return locate(str(copy), settings.fields())._replace(given=without_secrets(name))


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


def _checked(corpus: Corpus, against: bool) -> Checked:
    """Raise what can be known from the start of a corpus."""
    tally, checked = Tally(), Checked(corpus, [], against)
    documents = (d for piece in corpus.files for d in read_documents(piece, corpus.name, tally))
    if sum(1 for _ in itertools.islice(documents, CHECKED_AHEAD)) < CHECKED_AHEAD:
        tally.require_read(corpus.given, checked.size)
    for piece in corpus.files:
        try:
            with piece.path.open("rb") as file:
                checked.digests.append(hashlib.file_digest(file, xxh3_128).hexdigest())
        except OSError as error:
            raise InputError(f"{piece.path} cannot be read: {error.strerror}.") from None
    return checked

"""MediaWiki XML dumps. Each page is parsed by itself, so a corrupt one costs only itself."""

import io
import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote
from xml.etree import ElementTree

from parejas.corpus.formats.fields import as_id
from parejas.corpus.formats.records import (
    OUTSIZED,
    WIKITEXT,
    Broken,
    Filtered,
    Piece,
    Record,
    Records,
    damage_of,
)
from parejas.corpus.streams import Span, Stream
from parejas.corpus.text import MAX_LINE
from parejas.corpus.wiki.pages import DISAMBIGUATION, REDIRECT, disambiguates
from parejas.errors import InputError

CHUNK = 1 << 20
MAX_TAGS = 100_000  # of one page
_OLDER_REVISIONS = re.compile(rb"<revision>.*(?=<revision>)", re.DOTALL)


class Site(NamedTuple):
    articles: str | None  # the start of every article's address
    namespaces: frozenset[str]


def is_index(path: Path) -> bool:
    return bool(re.search(r"multistream-index", path.name))


def parts(path: Path, size: int) -> list[list[int]]:
    """The offsets of a multistream dump's streams, in runs of about `size` bytes."""
    offsets = _offsets(path)
    if not offsets:
        return []
    runs = [list(run) for _, run in itertools.groupby(offsets, lambda offset: offset // size)]
    ends = [*(run[0] for run in runs[1:]), max(path.stat().st_size, offsets[-1] + 1)]
    return [[*run, end] for run, end in zip(runs, ends, strict=True)]


def _offsets(path: Path) -> list[int]:
    """From the index beside the dump. Without a sound one, the dump is read from end to end."""
    name = re.sub(r"multistream(\d*)\.xml", r"multistream-index\1.txt", path.name)
    names = [name, name.removesuffix(".bz2"), name.replace(".txt", ".xml")]
    index = next((f for f in map(path.with_name, names) if is_index(f) and f.is_file()), None)
    if not index or path.suffix != ".bz2":
        return []
    with io.BufferedReader(stream := Stream(index)) as file:
        starts = {line.partition(b":")[0] for line in iter(lambda: file.readline(4096), b"")}
    offsets = sorted(int(start) for start in starts if start.isdigit() and len(start) < 16)
    with path.open("rb") as dump:
        sound = [dump.seek(offset) >= 0 and dump.read(3) in (b"BZh", b"") for offset in offsets]
    # The first stream may hold pages too, if the index belongs to a later part of the dump.
    return sorted({0, *offsets}) if sum(sound) > len(sound) / 2 and not stream.damage else []


def read(piece: Piece) -> Records:
    site = _site(piece.path)
    size = piece.path.stat().st_size
    spans: list[Span | None] = [*itertools.pairwise(piece.part)] or [None]
    for span in spans:
        if span and span[0] >= size:
            lost = piece.part[-1] - span[0]
            yield Broken(f"byte {size:,}", "the rest of a damaged file", "it is cut short", lost)
            return
        place = f"the stream at byte {span[0]:,}" if span else "its end"
        with io.BufferedReader(stream := Stream(piece.path, span)) as file:
            for page in _pages(file, place, whole=not span):
                if isinstance(page, bytes):
                    yield _record(page, site)
                elif not stream.damage:
                    yield page
        yield from damage_of(stream, place)


def _site(path: Path) -> Site:
    with io.BufferedReader(stream := Stream(path)) as file:
        head = file.read(1 << 16).decode(errors="replace").partition("<page>")[0]
    if "<mediawiki" not in head:
        raise InputError(
            f"{path} is not a MediaWiki dump: {stream.damage or 'no <mediawiki> tag'}."
        )
    base = re.search(r"<base>https?://([^<]*/)", head)
    names = re.findall(r"<namespace [^>]*[^/]>([^<]+)<", head)
    return Site(base and f"https://{base[1]}", frozenset(names))


def _pages(file: io.BufferedIOBase, place: str, whole: bool) -> Iterator[bytes | Broken]:
    """XML escapes "<" in text, so "<page>" is always a tag."""
    rest, started, last = b"", False, b""
    while chunk := file.read(CHUNK):
        last = last[-100:] + chunk[-1000:]
        *pages, rest = (rest + chunk).split(b"<page>")
        for number, page in enumerate(pages):
            yield from _with_strays(page, started or number > 0)
        started = started or bool(pages)
        if len(rest) > MAX_LINE:
            rest = _OLDER_REVISIONS.sub(b"", rest, 1)
        if len(rest) > MAX_LINE:
            yield from [Broken(_title(rest), OUTSIZED)] if started else []
            rest, started = rest[-10:], False
    if started and b"</page>" in rest:
        yield from _with_strays(rest, True)
    if (started and b"</page>" not in rest) or (whole and b"</mediawiki>" not in last):
        yield Broken(place, "the rest of a damaged file", "it is cut short")


def _with_strays(content: bytes, opened: bool) -> Iterator[bytes | Broken]:
    """What follows a page's end, and has an end itself, is a page that has lost its start."""
    closed = content.split(b"</page>")[:-1]
    if opened:
        yield closed[0] + b"</page>" if closed else content
    for stray in closed[opened:]:
        yield Broken(_title(stray), "a corrupt page", "it has no start")


def _title(page: bytes) -> str:
    title = re.search(rb"<title>([^<]{0,300})", page)
    return f'the page "{title[1].decode(errors="replace")}"' if title else "a page with no title"


def _record(content: bytes, site: Site) -> Record | Filtered | Broken:
    if content.count(b"<revision>") > 1:
        content = _OLDER_REVISIONS.sub(b"", content, 1)
    try:
        if content.count(b"<") > MAX_TAGS:
            raise ElementTree.ParseError(f"more than {MAX_TAGS:,} tags")
        # Without the file's prologue there is no DTD, and so no entity that could expand.
        page = ElementTree.fromstring(b"<page>" + content.rpartition(b"</page>")[0] + b"</page>")
    except ElementTree.ParseError as error:
        return Broken(_title(content), "a corrupt page", str(error))
    title, text = page.findtext("title"), page.findtext("revision/text")
    if title is None or text is None:
        return Broken(_title(content), "a corrupt page", "it has no title, text or end")
    prefix, colon, _ = title.partition(":")
    if page.findtext("ns", "1" if colon and prefix in site.namespaces else "0").strip() != "0":
        return Filtered("not an article: another namespace")
    if page.find("redirect") is not None or REDIRECT.match(text):
        return Filtered("a redirect")
    if disambiguates(title, text):
        return Filtered(DISAMBIGUATION)
    return Record(
        _title(content),
        text,
        WIKITEXT,
        id=page.findtext("id"),
        url=site.articles and site.articles + quote(title.replace(" ", "_"), safe="/:(),"),
        date=page.findtext("revision/timestamp"),
        title=title,
        page_id=as_id(page.findtext("id")),
        revision=as_id(page.findtext("revision/id")),
    )

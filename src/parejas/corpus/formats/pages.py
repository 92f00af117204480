"""Web pages: one in a file, or many in a WARC or WET archive."""

import io
from typing import Any

lazy from warcio.archiveiterator import ArchiveIterator

from parejas.corpus.articles import MAX_PAGE, page_text
from parejas.corpus.formats.records import HTML, Broken, Filtered, Piece, Record, Records, damage_of
from parejas.corpus.streams import Stream

OUTSIZED_PAGE = f"a page of more than {MAX_PAGE:,} bytes"


def read_page(piece: Piece) -> Records:
    with io.BufferedReader(stream := Stream(piece.path)) as file:
        content = file.read(MAX_PAGE + 1)
    if stream.damage:
        yield from damage_of(stream, "")
    elif len(content) > MAX_PAGE:
        yield Broken("", OUTSIZED_PAGE)
    else:
        yield Record("", page_text(content), HTML)


def read_archive(piece: Piece) -> Records:
    number = 0
    with io.BufferedReader(stream := Stream(piece.path)) as file:
        entries = ArchiveIterator(file)
        try:
            for number, entry in enumerate(entries, 1):
                if entry.rec_type in ("response", "resource", "conversion"):
                    yield _entry(f"record {number}", entry)
        except Exception as error:  # warcio raises all kinds on a damaged header.
            if not stream.damage:
                stream.stop(f"it is not WARC from here: {str(error)[:100]}")
        yield from damage_of(stream, f"record {number + 1}")


def _entry(where: str, entry: Any) -> Record | Filtered | Broken:
    http, warc = entry.http_headers, entry.rec_headers
    kind = ((http or warc).get_header("Content-Type") or "text/html").lower()
    if http and http.get_statuscode() != "200":
        return Filtered("an HTTP error or redirect")
    if "html" not in kind and entry.rec_type != "conversion":
        return Filtered("not a web page")
    content = entry.content_stream().read(MAX_PAGE + 1)
    if len(content) > MAX_PAGE:
        return Broken(where, OUTSIZED_PAGE)
    while entry.raw_stream.read(1 << 16):
        pass
    if entry.raw_stream.limit or warc.get_header("WARC-Truncated"):
        return Broken(where, "a page that is cut short")
    url = warc.get_header("WARC-Target-URI")
    if entry.rec_type == "conversion":  # Its text has no date, and the crawl's is the nearest.
        date = warc.get_header("WARC-Date")
        return Record(where, content.decode(errors="replace"), url=url, date=date)
    return Record(where, page_text(content, kind), HTML, url=url)

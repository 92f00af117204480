"""One reader for each format of corpus. A file's name says which it needs."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from parejas.corpus.formats import dump, json_files, pages, parquet, plain, separated, workbook
from parejas.corpus.formats.records import Piece, Records
from parejas.corpus.streams import uncompressed_name


class Format(NamedTuple):
    read: Callable[[Piece], Records]
    # The parts of a file that workers can read side by side, of about a given number of bytes.
    parts: Callable[[Path, int], list[list[int]]] = lambda path, size: []


PAGE = Format(pages.read_page)
FORMATS = {
    ".jsonl": Format(json_files.read_lines),
    ".ndjson": Format(json_files.read_lines),
    ".json": Format(json_files.read_json),
    ".csv": Format(separated.read),
    ".tsv": Format(separated.read),
    ".xlsx": Format(workbook.read),
    ".parquet": Format(parquet.read, parquet.parts),
    ".txt": Format(plain.read),
    ".html": PAGE,
    ".htm": PAGE,
    ".warc": Format(pages.read_archive),
    ".wet": Format(pages.read_archive),
    ".xml": Format(dump.read, dump.parts),
}


def format_of(path: Path) -> Format | None:
    # A large dump comes in files that end like ".xml-p1p159400.bz2".
    suffix = re.sub(r"-p\d+p\d+$", "", uncompressed_name(path).suffix.lower())
    return None if dump.is_index(path) else FORMATS.get(suffix)

"""From what a user names, a file, a folder or a glob, to the files of a corpus."""

import glob
import itertools
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from parejas.corpus.formats import FORMATS, PAGE, format_of
from parejas.corpus.formats.dump import is_index
from parejas.corpus.formats.records import Piece
from parejas.corpus.streams import COMPRESSED, uncompressed_name
from parejas.errors import InputError

RUN_FOLDER = ".parejas/manifest.json"


class NoFiles(InputError):
    """A folder or a glob has no corpus file."""


class Corpus(NamedTuple):
    given: str
    name: str  # the source of a document that has no outlet and no URL
    files: list[Piece]
    ignored: list[Path]  # in no format that we read


def locate(given: str, fields: Mapping[str, str]) -> Corpus:
    path = Path(given).expanduser()
    if path.is_file():
        return _file(path, fields)
    if path.is_dir():
        root, found = path, path.rglob("*")
    elif path.exists():
        raise InputError(f"{path} is not a file or a folder. Save what it gives to a file.")
    elif glob.has_magic(given):
        root = Path(*itertools.takewhile(lambda part: not glob.has_magic(part), path.parts))
        matches = sorted(root.glob(str(path.relative_to(root))))
        found = (file for m in matches for file in (m.rglob("*") if m.is_dir() else [m]))
    else:
        raise InputError(f"{path} does not exist. Give a file, a folder, a glob or a URL.")

    everything = sorted(set(found))
    # A run inside a corpus's folder is not part of the corpus.
    runs = {file.parents[1] for file in everything if file.match(RUN_FOLDER)}
    visible = [
        file
        for file in everything
        if file.is_file()
        and not any(
            part.startswith((".", "~$", "__MACOSX")) for part in file.relative_to(root).parts
        )
        and runs.isdisjoint(file.parents)
    ]
    files = [Piece(file, fields, member=True) for file in visible if format_of(file)]
    if not files:
        raise NoFiles(f"{given} has no corpus file. {_formats()}")
    ignored = [file for file in visible if not format_of(file) and not is_index(file)]
    return Corpus(given, root.resolve().name, files, ignored)


def _file(path: Path, fields: Mapping[str, str]) -> Corpus:
    if is_index(path):  # A shell's glob brings it along with its dump, which finds it.
        return Corpus(str(path), path.name, [], [])
    if not format_of(path):
        raise InputError(f"{path} is not in a format that parejas reads. {_formats()}")
    name = path.resolve().parent.name if format_of(path) is PAGE else uncompressed_name(path).stem
    return Corpus(str(path), name, [Piece(path, fields)], [])


def _formats() -> str:
    return (
        f"A corpus file's name ends in {', '.join(FORMATS)}, and then in "
        f"{', '.join(COMPRESSED)} if it is compressed."
    )

"""Reads text files, compressed or not."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from charset_normalizer import from_bytes
from xopen import xopen

from parejas.errors import InputError

MAX_LINE = 20_000_000
# What `numbered_lines` leaves in place of bytes that are not in the file's encoding.
UNDECODED = re.compile("[\udc80-\udcff]")


def require_file(path: Path) -> Path:
    if not path.is_file():
        problem = "is not a file" if path.exists() else "does not exist"
        raise InputError(f"{path} {problem}. Give the path of a file.")
    return path


def numbered_lines(path: Path, name: str | None = None) -> Iterator[tuple[int, str]]:
    """Each line with its number and without its ending, from UTF-8, UTF-16 or Windows-1252."""
    require_file(path)
    name, number = name or str(path), 0
    try:
        with xopen(
            path, "rt", encoding=_encoding(path), errors="surrogateescape", threads=0
        ) as file:
            for number in itertools.count(1):
                line = file.readline(MAX_LINE + 1)
                if not line:
                    return
                if len(line) > MAX_LINE:
                    raise InputError(
                        f"{name}, line {number}: longer than the limit of {MAX_LINE:,} characters."
                    )
                yield number, line.removeprefix("\ufeff").removesuffix("\n")
    except InputError:
        raise
    except Exception as error:  # Each decompressor has error types of its own.
        where = f"{name}, line {number}" if number else name
        raise InputError(f"{where}: cannot be read. {error}") from None


def read_text(path: Path) -> str:
    return "\n".join(line for _, line in numbered_lines(path))


def _encoding(path: Path) -> str:
    with xopen(path, "rb", threads=0) as file:
        # Whole lines and an even length, so that no character is cut in two.
        sample = file.read(1 << 18) + file.readline(MAX_LINE)
    sample += b"\n" * (len(sample) % 2)
    # The default threshold takes a short line such as "¿Sí?" for noise.
    match = from_bytes(sample, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=0.6).best()
    return match.encoding if match else "utf_8"

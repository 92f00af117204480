"""Reads text files, in UTF-8, UTF-16 or Windows-1252."""

import io
import itertools
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from parejas.corpus.streams import Stream, require_file
from parejas.errors import InputError

MAX_LINE = 20_000_000
# What reading leaves in place of bytes that are not in the file's encoding.
UNDECODED = re.compile("[\udc80-\udcff]")


class TextFile(io.TextIOWrapper):
    def __init__(self, path: Path) -> None:
        encoding = _encoding(path)
        self.stream = Stream(path)
        errors = "replace" if encoding == "utf_16" else "surrogateescape"
        super().__init__(io.BufferedReader(self.stream), encoding, errors)

    def lines(self) -> Iterator[tuple[int, str | None]]:
        """Each line with its number and without its ending, or None for one past the limit."""
        for number in itertools.count(1):
            line = self.readline(MAX_LINE + 1)
            if not line or (self.stream.damage and not line.endswith("\n")):
                return
            if len(line) <= MAX_LINE:
                yield number, line.removeprefix("\ufeff").removesuffix("\n")
                continue
            yield number, None
            while line and not line.endswith("\n"):
                line = self.readline(1 << 20)


def numbered_lines(path: Path, name: str | None = None) -> Iterator[tuple[int, str]]:
    """The lines of a file that has to be whole."""
    name, number = name or str(path), 0
    with TextFile(require_file(path)) as file:
        for number, line in file.lines():
            if line is None:
                raise InputError(
                    f"{name}, line {number}: longer than the limit of {MAX_LINE:,} characters."
                )
            yield number, line
        if file.stream.damage:
            raise InputError(f"{name}, line {number + 1}: cannot be read, as {file.stream.damage}.")


def read_text(path: Path) -> str:
    return "\n".join(line for _, line in numbered_lines(path))


def json_object(line: str) -> dict[str, Any]:
    """Raises a ValueError whose message is for the user."""
    try:
        record = json.loads(line, strict=False)
    except json.JSONDecodeError as error:
        raise ValueError(f"not valid JSON ({error.msg}, column {error.colno})") from None
    except ValueError, RecursionError:
        raise ValueError("not valid JSON (nested too deeply, or a huge number)") from None
    if not isinstance(record, dict):
        raise ValueError("not a JSON object (JSON Lines has one object on each line)")
    return record


def _encoding(path: Path) -> str:
    with io.BufferedReader(Stream(path)) as file:
        # Whole lines and an even length, so that no character is cut in two.
        sample = file.read(1 << 18) + file.readline(MAX_LINE)
    sample += b"\n" * (len(sample) % 2)
    # The default threshold takes a short line such as "¿Sí?" for noise.
    match = from_bytes(sample, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=0.6).best()
    return match.encoding if match else "utf_8"

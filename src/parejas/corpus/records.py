"""The file formats of a corpus. Each turns a line into a record."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from parejas.errors import InputError

Record = dict[str, Any]
COMPRESSED = (".gz", ".bz2", ".xz", ".zst")


class BrokenRecord(Exception):
    """One record cannot be used, and the rest of its file may be sound."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(f"{reason} ({detail})" if detail else reason)
        self.reason = reason


def field_name(name: str) -> str:
    return name.strip().lower()


def json_object(line: str) -> Record:
    try:
        record = json.loads(line, strict=False)
    except json.JSONDecodeError as error:
        raise BrokenRecord("not valid JSON", f"{error.msg}, column {error.colno}") from None
    except (ValueError, RecursionError):
        raise BrokenRecord("not valid JSON", "nested too deeply, or a huge number") from None
    if not isinstance(record, dict):
        raise BrokenRecord("not a JSON object", "JSON Lines has one object on each line")
    return record


def json_record(line: str, text_field: str) -> Record:
    return {field_name(name): value for name, value in json_object(line).items()}


def text_record(line: str, text_field: str) -> Record:
    if "\0" in line:
        raise BrokenRecord("not text", "it holds a null byte")
    return {text_field: line}


FORMATS = {
    ".jsonl": json_record,
    ".ndjson": json_record,
    ".json": json_record,
    ".txt": text_record,
}


def uncompressed_name(path: Path) -> Path:
    return Path(path.stem if path.suffix.lower() in COMPRESSED else path.name)


def format_of(path: Path) -> Callable[[str, str], Record]:
    if reader := FORMATS.get(uncompressed_name(path).suffix.lower()):
        return reader
    raise InputError(
        f"{path} is not in a format that parejas reads. A corpus is a file whose name ends in "
        f"{', '.join(FORMATS)}, and then in {', '.join(COMPRESSED)} if it is compressed."
    )

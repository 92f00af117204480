"""Files that become visible only when whole."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from parejas.errors import InputError


@contextmanager
def whole(path: Path, staging: Path | None = None) -> Iterator[Path]:
    """Give a path to write, which takes the place of `path` if the block succeeds.

    It lies beside `path`, or in the folder `staging` on the same disk.
    """
    (staging := staging or path.parent).mkdir(parents=True, exist_ok=True)
    partial = staging / f".{path.name[-200:]}.{secrets.token_hex(4)}.partial"
    try:
        yield partial
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def require_folder(path: Path) -> None:
    """Refuse a folder that could not be made or written to. It writes nothing."""
    nearest = next(folder for folder in (path, *path.absolute().parents) if folder.exists())
    if not nearest.is_dir():
        raise InputError(f"{nearest} is a file, and the output needs a folder there.")
    if not os.access(nearest, os.W_OK):
        raise InputError(f"Cannot write to {nearest}: permission denied.")


def write_text(path: Path, text: str) -> None:
    with whole(path) as partial:
        partial.write_text(text, "utf-8")

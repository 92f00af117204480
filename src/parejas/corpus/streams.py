"""The bytes of a file, compressed or not, as far as they can be read."""

import io
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from xopen import xopen

from parejas.errors import InputError

COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
# Real text compresses 3 to 10 times. Small files may pass this, since they cost nothing.
MAX_EXPANSION = 300
FREE_EXPANSION = 50_000_000

Span = tuple[int, int]  # from one byte up to another


def uncompressed_name(path: Path) -> Path:
    return Path(path.stem if path.suffix.lower() in COMPRESSED else path.name)


def require_file(path: Path) -> Path:
    if not path.is_file():
        problem = "is not a file" if path.exists() else "does not exist"
        raise InputError(f"{path} {problem}. Give the path of a file.")
    return path


def expands_too_far(packed: int, unpacked: int) -> bool:
    return unpacked > max(FREE_EXPANSION, MAX_EXPANSION * packed)


class Stream(io.RawIOBase):
    """It ends early at damage, so that what came before is kept. Look at `damage` afterwards."""

    def __init__(self, path: Path, span: Span | None = None) -> None:
        self.damage: str | None = None
        self.unread = 0  # bytes of the file that the damage put out of reach
        self._open = ExitStack()
        self._size, self._given = path.stat().st_size, 0
        try:
            self._file: Any = self._open.enter_context(path.open("rb"))
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror}.") from None
        if span:
            self._file.seek(span[0])
            self._file, self._size = (
                io.BytesIO(self._file.read(span[1] - span[0])),
                span[1] - span[0],
            )
        self._unpacked: Any = self._open.enter_context(xopen(self._file, "rb", threads=0))

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self.damage:
            return 0
        try:
            # Small steps, because a decompressor gives nothing from the step that fails.
            data = self._unpacked.read1(min(len(buffer), 1 << 16))
        except EOFError:
            return self.stop("the file is cut short")
        except Exception as error:  # Each decompressor has error types of its own.
            return self.stop(f"the file is damaged: {error}")
        self._given += len(data)
        if expands_too_far(self._file.tell(), self._given):
            return self.stop(f"it expands past the limit of {MAX_EXPANSION} times its size")
        buffer[: len(data)] = data
        return len(data)

    def stop(self, damage: str) -> int:
        self.damage = damage
        self.unread = self._size - (self._file.tell() if self._given else 0)
        return 0

    def close(self) -> None:
        self._open.close()
        super().close()

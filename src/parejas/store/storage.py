"""Where a run is kept: a folder, which may be on a shared disk, or a place in an S3 bucket."""

import os
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple, Protocol, Self

from filelock import FileLock, Timeout

from parejas.errors import InputError
from parejas.store.atomic import require_folder, whole
lazy from parejas.store.bucket import Bucket


class Busy(Exception):
    """Another process holds a lock."""


class Entry(NamedTuple):
    size: int
    modified: float


class Storage(Protocol):
    """Names are paths with slashes. A file appears whole, or not at all."""

    def __hash__(self) -> int: ...

    def __truediv__(self, name: str) -> Self: ...

    def require_writable(self) -> None: ...

    def is_empty(self, but_for: str) -> bool: ...

    def listing(self) -> dict[str, Entry]:
        """Every file, at any depth."""

    def read(self, name: str) -> bytes | None: ...

    def open(self, name: str) -> BinaryIO: ...

    def write(self, name: str, data: bytes, staging: str = "") -> None:
        """The data may wait in the folder `staging` until it is whole."""

    def delete(self, names: Collection[str]) -> None: ...

    def local(self, name: str) -> Path:
        """The file on this machine. For files that never change, since it may be a copy."""

    def scratch(self) -> Path:
        """A folder on this machine for a file on its way to `take`."""

    def take(self, file: Path, name: str) -> None: ...

    def copy(self, source: str, target: str, staging: str) -> None: ...

    def drop_copies(self, names: Collection[str]) -> None:
        """Delete any copies of these files on this machine."""

    def keep_copies(self, names: Collection[str]) -> None:
        """Delete the copies of all other files."""

    def settle(self, names: Iterable[str]) -> None:
        """Make files survive a power cut."""

    def locked(self, name: str, wait: bool) -> AbstractContextManager[Callable[[], None]]:
        """Raises `Busy`. The lock of a process that dies becomes free.

        Gives a call that raises if the lock has been lost since.
        """


def storage_at(where: str | os.PathLike[str]) -> Storage:
    scheme, separator, rest = os.fspath(where).partition("://")
    if not separator:
        return Folder(Path(where).expanduser().absolute())
    if scheme.lower() != "s3":
        raise InputError(f"A run is kept in a folder or under s3://, and not under {scheme}://.")
    if "@" in rest or "?" in rest:
        raise InputError(
            "An s3:// address must not hold keys or options. Set AWS_ACCESS_KEY_ID, "
            "AWS_SECRET_ACCESS_KEY and AWS_ENDPOINT_URL instead."
        )
    if not rest.strip("/"):
        raise InputError("s3:// needs a bucket, as in s3://bucket/run.")
    return Bucket(rest.strip("/"))


@dataclass(frozen=True)
class Folder:
    path: Path

    def __str__(self) -> str:
        return str(self.path)

    def __truediv__(self, name: str) -> Folder:
        return Folder(self.path / name)

    def require_writable(self) -> None:
        require_folder(self.path)

    def is_empty(self, but_for: str) -> bool:
        return not self.path.exists() or all(e.name == but_for for e in self.path.iterdir())

    def listing(self) -> dict[str, Entry]:
        found = {}
        for folder, _, names in self.path.walk():
            for file in map(folder.joinpath, names):
                try:
                    facts = file.stat()
                except FileNotFoundError:  # A task of a dead run has just renamed it.
                    continue
                found[file.relative_to(self.path).as_posix()] = Entry(facts.st_size, facts.st_ctime)
        return found

    def read(self, name: str) -> bytes | None:
        try:
            return (self.path / name).read_bytes()
        except FileNotFoundError, NotADirectoryError:
            return None

    def open(self, name: str) -> BinaryIO:
        return (self.path / name).open("rb")

    def write(self, name: str, data: bytes, staging: str = "") -> None:
        with whole(self.path / name, self.path / staging if staging else None) as partial:
            partial.write_bytes(data)
            _flush(partial)

    def delete(self, names: Collection[str]) -> None:
        for name in names:
            (self.path / name).unlink(missing_ok=True)

    def local(self, name: str) -> Path:
        return self.path / name

    def scratch(self) -> Path:
        (folder := self.path / "partial").mkdir(parents=True, exist_ok=True)
        return folder

    def take(self, file: Path, name: str) -> None:
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        file.replace(self.path / name)

    def copy(self, source: str, target: str, staging: str) -> None:
        with whole(self.path / target, self.path / staging) as partial:
            shutil.copyfile(self.path / source, partial)
            _flush(partial)

    def drop_copies(self, names: Collection[str]) -> None:
        """A folder has none."""

    def keep_copies(self, names: Collection[str]) -> None:
        """A folder has none."""

    def settle(self, names: Iterable[str]) -> None:
        files = [self.path / name for name in names]
        for path in [*files, *{file.parent for file in files}]:
            _flush(path)

    @contextmanager
    def locked(self, name: str, wait: bool) -> Iterator[Callable[[], None]]:
        try:
            lock = FileLock(self.path / name, blocking=wait).acquire()
        except Timeout:
            raise Busy from None
        with lock:
            yield lambda: None


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)

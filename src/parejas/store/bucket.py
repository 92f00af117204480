"""A run in S3-compatible storage. Each machine takes its keys from its own environment.

Tasks map the files that they read, so each machine keeps copies of those in its cache.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from botocore.exceptions import BotoCoreError, ClientError, NoCredentialsError
from s3fs import S3FileSystem
from xxhash import xxh3_64_hexdigest

from parejas.cache import cache_folder
from parejas.errors import InputError, ParejasError
from parejas.store.atomic import whole
from parejas.store.lease import Lease
from parejas.store.storage import Entry, Folder

KEYS = "AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_ENDPOINT_URL"


class Refused(InputError, PermissionError):
    """The keys are missing or wrong, or may not do this."""


@dataclass(frozen=True)
class Bucket:
    path: str  # the bucket's name, and any prefix

    def __str__(self) -> str:
        return f"s3://{self.path}"

    def __truediv__(self, name: str) -> Bucket:
        return Bucket(f"{self.path}/{name}")

    @contextmanager
    def reached(self) -> Iterator[S3FileSystem]:
        try:
            # Other machines write here too, so a remembered listing would be wrong.
            yield S3FileSystem(use_listings_cache=False)
        except (NoCredentialsError, PermissionError) as error:
            raise Refused(f"{self} refuses us: {error}. Check {KEYS}.") from None
        except (BotoCoreError, ClientError) as error:
            raise ParejasError(f"{self} cannot be reached: {error}. Check {KEYS}.") from None
        except OSError as error:  # s3fs turns the server's errors into these.
            if isinstance(error, FileNotFoundError) or not isinstance(error.__cause__, ClientError):
                raise
            raise ParejasError(f"{self} failed: {error.__cause__}") from None

    def require_writable(self) -> None:
        bucket = self.path.partition("/")[0]
        with self.reached() as s3:
            try:
                s3.call_s3("list_objects_v2", Bucket=bucket, Prefix=self._key(""), MaxKeys=1)
            except FileNotFoundError:
                raise InputError(f"There is no bucket {bucket}. Create it first.") from None

    def is_empty(self, but_for: str) -> bool:
        return all(name.partition("/")[0] == but_for for name in self.listing())

    def listing(self) -> dict[str, Entry]:
        with self.reached() as s3:
            found = s3.find(self.path, detail=True)
        return {
            name.removeprefix(f"{self.path}/"): Entry(own["size"], own["LastModified"].timestamp())
            for name, own in found.items()
            if not name.endswith("/")  # Consoles show an empty object of such a name as a folder.
        }

    def read(self, name: str) -> bytes | None:
        with self.reached() as s3:
            try:
                return bytes(s3.cat_file(f"{self.path}/{name}"))
            except FileNotFoundError:
                return None

    def open(self, name: str) -> BinaryIO:
        with self.reached() as s3:
            file: BinaryIO = s3.open(f"{self.path}/{name}")
            return file

    def write(self, name: str, data: bytes, staging: str = "") -> None:
        with self.reached() as s3:
            s3.pipe_file(f"{self.path}/{name}", data)

    def delete(self, names: Collection[str]) -> None:
        # Not `rm`, which would take a user's file name for a glob.
        with self.reached() as s3, ThreadPoolExecutor(16) as pool:
            list(pool.map(s3.rm_file, [f"{self.path}/{name}" for name in names]))
        self.drop_copies(names)

    def local(self, name: str) -> Path:
        copy = self._copies.path / name
        if not copy.exists():
            with whole(copy) as partial, self.reached() as s3:
                s3.get_file(f"{self.path}/{name}", str(partial))
        return copy

    def scratch(self) -> Path:
        return self._copies.scratch()

    def take(self, file: Path, name: str) -> None:
        with self.reached() as s3:
            s3.put_file(str(file), f"{self.path}/{name}")
        self._copies.take(file, name)

    def copy(self, source: str, target: str, staging: str) -> None:
        with self.reached() as s3:
            s3.cp_file(f"{self.path}/{source}", f"{self.path}/{target}")

    def drop_copies(self, names: Collection[str]) -> None:
        self._copies.delete(names)

    def keep_copies(self, names: Collection[str]) -> None:
        self._copies.delete(self._copies.listing().keys() - set(names))

    def settle(self, names: Iterable[str]) -> None:
        """An object is safe once it has been put."""

    @contextmanager
    def locked(self, name: str, wait: bool) -> Iterator[Callable[[], None]]:
        with self.reached() as s3:
            lease = Lease(s3, self.path.partition("/")[0], self._key(name))
            lease.acquire(wait)
        try:
            yield lease.renew
        finally:
            lease.release()

    def _key(self, name: str) -> str:
        return f"{self.path}/{name}".partition("/")[2]

    @property
    def _copies(self) -> Folder:
        (folder := cache_folder("runs") / xxh3_64_hexdigest(self.path.encode())).mkdir(
            mode=0o700, exist_ok=True
        )
        return Folder(folder)

"""A lock in S3: an object that its holder keeps rewriting, with conditional puts.

Another process takes it over once it has watched it stand still. That needs no two clocks to agree.
"""

import secrets
import threading
import time
from contextlib import suppress

from s3fs import S3FileSystem

from parejas.errors import ParejasError
from parejas.store.storage import Busy

RENEWAL_SECONDS = 2
LAPSE_SECONDS = 30


class Lease:
    def __init__(self, s3: S3FileSystem, bucket: str, key: str) -> None:
        self._s3, self._where = s3, {"Bucket": bucket, "Key": key}
        self._path = f"{bucket}/{key}"
        self._holder = secrets.token_hex(16).encode()
        self._writing = threading.Lock()
        self._ended = threading.Event()

    def acquire(self, wait: bool) -> None:
        seen, since = self._tag(), time.monotonic()
        while (seen and time.monotonic() - since < LAPSE_SECONDS) or not self._put(seen):
            time.sleep(RENEWAL_SECONDS / 4)
            if (now := self._tag()) != seen:
                if now and not wait:
                    raise Busy
                seen, since = now, time.monotonic()
        threading.Thread(target=self._keep, daemon=True).start()

    def renew(self) -> None:
        with self._writing:
            if not self._ended.is_set() and not ((tag := self._own_tag()) and self._put(tag)):
                raise ParejasError(
                    f"Another run took over s3://{self._path} while this one was stalled, so this "
                    "one commits nothing. Run it again."
                )

    def release(self) -> None:
        with self._writing, suppress(Exception):  # If the storage is gone, the lease lapses.
            self._ended.set()
            if self._own_tag():
                self._s3.rm_file(self._path)

    def _keep(self) -> None:
        while not self._ended.wait(RENEWAL_SECONDS):
            with suppress(Exception):  # The holder finds out when it renews before a commit.
                self.renew()

    def _tag(self) -> str | None:
        try:
            return str(self._s3.call_s3("head_object", **self._where)["ETag"])
        except FileNotFoundError:
            return None

    def _own_tag(self) -> str | None:
        """By content, since a put may have succeeded though its answer was lost."""
        tag = self._tag()
        return tag if tag and self._s3.cat_file(self._path).startswith(self._holder) else None

    def _put(self, over: str | None) -> bool:
        condition = {"IfMatch": over} if over else {"IfNoneMatch": "*"}
        body = self._holder + secrets.token_hex(8).encode()
        try:
            self._s3.call_s3("put_object", Body=body, **self._where, **condition)
        except OSError:
            if self._tag() == over:  # It was not the condition that failed.
                raise
        return self._own_tag() is not None

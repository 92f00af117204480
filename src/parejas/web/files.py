"""Downloads a large file. It resumes, and the file appears only when it is whole."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote, urlsplit

import httpx
from filelock import FileLock
from xxhash import xxh3_64_hexdigest

from parejas.cache import cache_folder
from parejas.errors import InputError, ParejasError
from parejas.web.identity import user_agent
from parejas.web.waiting import ATTEMPTS, BUSY, LONGEST_WAIT, retry_after

TIMEOUT = 60
Say = Callable[[str], None]


def without_secrets(url: str) -> str:
    """For messages and reports: a password or a signed query must not travel with them."""
    return re.sub(r"(?<=://)[^/]*@|[?#].*", "", url)


@contextmanager
def connected(url: str, contact: str | None = None) -> Iterator[httpx.Client]:
    headers = {"User-Agent": user_agent(contact), "Accept-Encoding": "identity"}
    try:
        with httpx.Client(headers=headers, follow_redirects=True, timeout=TIMEOUT) as client:
            yield client
    except (httpx.InvalidURL, httpx.UnsupportedProtocol) as error:
        raise InputError(f"{without_secrets(url)} is not a usable address: {error}.") from None


def download(
    client: httpx.Client,
    url: str,
    target: Path,
    say: Say,
    check: Callable[[Path], None] | None = None,
) -> None:
    """A `target` from an earlier call is kept if the server says that it has not changed."""
    name = without_secrets(url)
    partial, version = (target.with_name(f".{target.name}.{end}") for end in ("partial", "version"))
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_name(".download.lock")):
        failures = furthest = 0
        while True:
            try:
                outcome = _attempt(client, url, target, partial, version, trust_partial=bool(check))
            except httpx.UnsupportedProtocol:
                raise
            except httpx.HTTPError as error:
                outcome = f"{type(error).__name__}: {error}", None
            if not outcome:
                break
            size = partial.stat().st_size if partial.exists() else 0
            failures, furthest = (1, size) if size > furthest else (failures + 1, furthest)
            cause, wait = outcome[0], 2.0 ** (failures - 1) if outcome[1] is None else outcome[1]
            if failures >= ATTEMPTS or wait > LONGEST_WAIT:
                raise ParejasError(f"{name} could not be fetched ({cause}). Run again to resume.")
            say(f"{name}: {cause}. Trying again in {wait:.0f} s.")
            time.sleep(wait)
        if partial.exists():
            if check:
                check(partial)
            partial.replace(target)


def _attempt(
    client: httpx.Client, url: str, target: Path, partial: Path, version: Path, trust_partial: bool
) -> tuple[str, float | None] | None:
    """None when it is done, or else the cause and how long the server asks us to wait."""
    known = version.read_text("latin-1") if version.exists() else ""
    have = partial.stat().st_size if partial.exists() and (known or trust_partial) else 0
    headers = {}
    if have:  # With If-Range, a file that has changed comes whole.
        headers = {"Range": f"bytes={have}-"} | ({"If-Range": known} if known else {})
    elif known and target.exists() and not partial.exists() and not trust_partial:
        headers = {"If-None-Match" if known.startswith('"') else "If-Modified-Since": known}
    with client.stream("GET", url, headers=headers) as response:
        status = response.status_code
        if status == 304:
            return None
        if status in BUSY:
            return f"HTTP {status}", retry_after(response.headers)
        span = response.headers.get("Content-Range", "")
        if status == 416 and span == f"bytes */{have}":
            return None
        if status == 416 or (status == 206 and not span.startswith(f"bytes {have}-")):
            partial.unlink(missing_ok=True)
            return "the server cannot resume it", 0
        if status not in (200, 206):
            raise InputError(
                f"{without_secrets(url)} gives HTTP {status} {response.reason_phrase}."
            )
        with partial.open("ab" if status == 206 else "wb") as file:
            tag = response.headers.get("ETag", "")  # A weak one cannot validate a range.
            tag = tag if tag.startswith('"') else response.headers.get("Last-Modified", "")
            version.write_text(tag if tag.isascii() else "", "latin-1")
            file.writelines(response.iter_raw())  # Readers know a compressed file by its content.
    return None


def cached_copy(url: str, say: Say) -> Path:
    name = Path(unquote(urlsplit(without_secrets(url)).path).replace("\0", "")).name.lstrip(".")
    if "." not in name:
        raise InputError(f"{without_secrets(url)} does not end in the name of a corpus file.")
    target = cache_folder("corpora") / xxh3_64_hexdigest(url.encode()) / name[-150:]
    with connected(url) as client:
        download(client, url, target, say)
    return target

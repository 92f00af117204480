"""Fetches a Wikipedia dump and its index, and checks them against the published checksums."""

import hashlib
import re
import tempfile
from functools import partial
from pathlib import Path

import httpx

from parejas.corpus.dates import parse_date
from parejas.errors import InputError, ParejasError
from parejas.store.atomic import require_folder
from parejas.web.files import Say, connected, download


def download_dump(
    date: str, out: Path, wiki: str, mirror: str, contact: str, say: Say
) -> list[Path]:
    """The dump, and then its index."""
    if not re.fullmatch(r"[a-z_]{2,30}", wiki):
        raise InputError(f"{wiki!r} is not the name of a wiki, such as eswiki.")
    if date != "latest":
        if not (day := parse_date(date)):
            raise InputError(f"{date!r} is not a date. Give one such as 2026-12-01, or latest.")
        date = f"{day:%Y%m%d}"
    require_folder(out)
    base = f"{mirror.rstrip('/')}/{wiki}"
    with connected(base, contact) as client:
        sums = _checksums(client, f"{base}/{date}/{wiki}-{date}-sha1sums.txt", say)
        # The list for "latest" has the files' dated names, and those do not change under us.
        wanted = re.compile(rf"{wiki}-(\d{{8}})-pages-articles-multistream(\.xml|-index\.txt)\.bz2")
        names = sorted(filter(wanted.fullmatch, sums), reverse=True)
        if not any(name.endswith(".xml.bz2") for name in names):
            raise InputError(f"The dump of {date} has no articles yet. Give an earlier date.")
        if len(names) == 1:
            say("The dump has no index yet, so one worker will read all of it.")
        for name in names:
            if (out / name).exists() and _sha1(out / name) == sums[name]:
                continue
            say(f"Fetching {name}")
            url = f"{base}/{name.split('-')[1]}/{name}"
            download(client, url, out / name, say, partial(_check, name, sums[name]))
    return [out / name for name in names]


def _checksums(client: httpx.Client, url: str, say: Say) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as folder:
        try:
            download(client, url, file := Path(folder, "sums"), say)
        except InputError as error:
            raise InputError(
                f"{error} Dumps are dated the 1st or the 20th, and kept for some months."
            ) from None
        lines = re.findall(r"(?m)^([0-9a-f]{40}) +\*?(\S+)", file.read_text("latin-1"))
    return {name: digest for digest, name in lines}


def _sha1(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha1").hexdigest()


def _check(name: str, expected: str, file: Path) -> None:
    if _sha1(file) != expected:
        file.unlink()
        raise ParejasError(f"{name} does not match its checksum, and was deleted. Run again.")

"""The calls that gather corpora and show their text."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Unpack

from parejas.api.arguments import Fields, Where, as_names, as_path, as_paths
lazy from parejas.listing import list_sentences
lazy from parejas.progress import Progress
lazy from parejas.settings import Settings
lazy from parejas.web import collecting
lazy from parejas.web.dumps import download_dump


def sentences(
    corpora: Where | Iterable[Where],
    *,
    all: bool = False,
    config: Where | None = None,
    progress: bool = True,
    **fields: Unpack[Fields],
) -> Iterator[str]:
    """The clean sentences that mining would use, each once and in the order of the corpora.

    With `all`, also those that filters would drop, and repeats.
    """
    settings = Settings.load(fields, as_path(config))
    return list_sentences(as_names(corpora), settings, not all, Progress(progress).say)


def collect(
    feeds: Where | Iterable[Where],
    out: Where,
    *,
    contact: str | None = None,
    delay: float = 1,
    timeout: float = 30,
    limit: int = 1000,
    progress: bool = True,
) -> collecting.Collected:
    """Add the new articles of feeds and sitemaps to the corpus in the folder `out`."""
    request = collecting.Request(as_names(feeds), as_paths(out)[0], contact, delay, timeout, limit)
    return collecting.collect(request, Progress(progress).say)


def download(
    date: str,
    out: Where,
    *,
    contact: str,
    wiki: str = "eswiki",
    mirror: str = "https://dumps.wikimedia.org",
    progress: bool = True,
) -> list[Path]:
    """Fetch the Wikipedia dump of a date, or "latest". Returns the dump and its index."""
    return download_dump(str(date), as_paths(out)[0], wiki, mirror, contact, Progress(progress).say)

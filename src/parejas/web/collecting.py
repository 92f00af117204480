"""`parejas collect`: from feeds and sitemaps to a dated corpus."""

import asyncio
import re
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import httpx

from parejas.corpus.articles import MAX_PAGE, article_of, page_text
from parejas.corpus.cleaning import normalise
from parejas.corpus.text import numbered_lines
from parejas.errors import InputError, ParejasError
from parejas.web.addresses import Addresses, Failed, Forbidden, Refused
from parejas.web.collection import Collection, opened
from parejas.web.feeds import Link, links_in
from parejas.web.files import without_secrets
from parejas.web.identity import user_agent
from parejas.web.robot import Robot

MAX_FEED = 50_000_000  # as the sitemap protocol allows
MAX_SITEMAPS = 10  # the newest of an index
FAILURES_IN_A_ROW = 10
EXAMPLES = 20
_TRACKING = re.compile(rb"utm_\w+=|fbclid=|gclid=")


@dataclass(frozen=True)
class Request:
    feeds: Sequence[str]
    out: Path
    contact: str | None
    delay: float
    timeout: float
    limit: int


@dataclass
class Collected:
    articles: int = 0
    feeds_read: int = 0
    waiting: int = 0  # links that a later run will try
    skipped: Counter[str] = field(default_factory=Counter)  # by reason
    files: list[Path] = field(default_factory=list)


def collect(request: Request, say: Callable[[str], None]) -> Collected:
    if not (0 <= request.delay <= 60 and request.timeout > 0 and request.limit >= 1):
        raise InputError("--delay is from 0 to 60, and --timeout and --limit are above 0.")
    feeds = list(dict.fromkeys(url for given in request.feeds for url in _feeds_in(given)))
    if not feeds:
        raise InputError("Name at least one feed or sitemap.")
    stop = threading.Event()
    with ThreadPoolExecutor(1) as pool:  # A notebook's own thread already runs an event loop.
        try:
            result = pool.submit(asyncio.run, _collect(feeds, request, say, stop)).result()
        finally:
            stop.set()
    if not result.feeds_read:
        raise ParejasError(f"No feed could be read ({'; '.join(result.skipped)}).")
    return result


def _feeds_in(given: str) -> list[httpx.URL]:
    """A feed's address, or a file with one on each line."""
    lines = [(given, given)]
    if "://" not in given:
        path = Path(given).expanduser()
        lines = [(f"{path}, line {number}", line.strip()) for number, line in numbered_lines(path)]
    urls = []
    for where, line in lines:
        if line and not line.startswith("#"):
            url = _address(httpx.URL(), line)
            if url.scheme not in ("http", "https") or not url.host:
                raise InputError(f"{without_secrets(where)}: not an http or https address.")
            urls.append(url)
    return urls


def _address(base: httpx.URL, link: str) -> httpx.URL:
    """One spelling for an article's address. It is empty if the link makes no sense."""
    try:
        url = base.join(link.strip())
        query = b"&".join(part for part in url.query.split(b"&") if not _TRACKING.match(part))
        return url.copy_with(fragment=None, query=query or None)
    except httpx.InvalidURL, ValueError:
        return httpx.URL()


async def _collect(
    feeds: list[httpx.URL], request: Request, say: Callable[[str], None], stop: threading.Event
) -> Collected:
    client = httpx.AsyncClient(
        headers={"User-Agent": user_agent(request.contact), "Accept-Encoding": "gzip"},
        timeout=httpx.Timeout(None, connect=request.timeout / 3),
        # A proxy would look hosts up again, and a kept connection could serve another host.
        transport=httpx.AsyncHTTPTransport(limits=httpx.Limits(max_keepalive_connections=0)),
    )
    with opened(request.out) as collection:
        robot = Robot(
            client, Addresses(feeds), collection.not_before, request.delay, request.timeout
        )
        run = _Run(robot, collection, say)
        try:
            async with client:
                work = asyncio.gather(*(run.gather(feed, request.limit) for feed in feeds))
                while not work.done() and not stop.is_set():
                    await asyncio.wait([work], timeout=0.2)
                work.cancel()
                with suppress(asyncio.CancelledError):
                    await work
        finally:
            run.result.files = collection.write()
        run.result.waiting = sum(len(collection.waiting(str(feed))) for feed in feeds)
    return run.result


class _Run:
    def __init__(self, robot: Robot, collection: Collection, say: Callable[[str], None]) -> None:
        self._robot, self._collection, self._say = robot, collection, say
        self._claimed: set[str] = set()
        self._redirected: dict[str, tuple[Link, str]] = {}
        self.result = Collected()

    async def gather(self, feed: httpx.URL, limit: int) -> None:
        sitemaps = await self._read_feed(feed, feed)
        read = sitemaps == []
        for sitemap in (sitemaps or [])[:MAX_SITEMAPS]:
            inner = await self._read_feed(httpx.URL(sitemap), feed)
            read |= inner == []
            if inner:
                self._skip(sitemap, "an index of sitemaps inside another")
        self.result.feeds_read += read
        for sitemap in (sitemaps or [])[MAX_SITEMAPS:]:
            self._skip(sitemap, f"a sitemap past the newest {MAX_SITEMAPS}")
        failures = 0
        for link in self._collection.waiting(str(feed))[:limit]:
            failures = 0 if await self._read_article(link, str(feed)) else failures + 1
            if failures == FAILURES_IN_A_ROW:
                break

    async def _read_feed(self, url: httpx.URL, given: httpx.URL) -> list[str] | None:
        """The sitemaps that it lists, or None if it cannot be read."""
        try:
            conditions = self._collection.known_of(str(url))[0]
            answer = await self._robot.get(url, MAX_FEED, conditions)
            if answer.status not in (200, 304):
                raise Refused(f"HTTP {answer.status}")
            if answer.status == 200:
                base = answer.url.copy_with(userinfo=b"")
                found = await asyncio.to_thread(links_in, answer.content)
                links = [link._replace(url=str(_address(base, link.url))) for link in found]
                names = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
                sent = {name: answer.headers.get(header, "") for header, name in names.items()}
                conditions = {
                    name: value for name, value in sent.items() if value and value.isascii()
                }
                self._collection.note_feed(str(url), str(given), conditions, links)
        except Refused as error:
            self._skip(str(url), f"a feed: {error}")
            return None
        return self._collection.known_of(str(url))[1]

    async def _read_article(self, link: Link, given: str) -> bool:
        """False if its host failed."""
        urls: list[str] = []

        def claim(url: httpx.URL, status: int = 301) -> None:
            own = str(_address(url, ""))
            if own not in urls and (own in self._claimed or self._collection.was_fetched(own)):
                if status in (301, 308):
                    raise Refused("another link to a fetched article")
                # A notice or a login page may stand in for them all, the first one too.
                if first := self._redirected.pop(own, None):
                    self._collection.wait_again(*first)
                raise Failed("a temporary redirect to a fetched page")
            if status not in (301, 308):
                self._redirected[own] = link, given
            urls.append(own)
            self._claimed.add(own)

        try:
            claim(httpx.URL(link.url))
            answer = await self._robot.get(httpx.URL(link.url), MAX_PAGE, on_redirect=claim)
            if answer.status != 200:
                raise (Refused if answer.status in (404, 410) else Failed)(f"HTTP {answer.status}")
            if "html" not in answer.headers.get("Content-Type", "html").lower():
                raise Refused("not a web page")
            try:
                page = page_text(answer.content, answer.headers.get("Content-Type"))
                article = await asyncio.to_thread(article_of, page, urls[-1])
            except ValueError as error:
                raise Refused(str(error)) from None
            if not article:
                raise Refused("a page with no article")
        except Refused as error:
            self._skip(link.url, str(error))
            self._claimed.difference_update(urls)
            if isinstance(error, Failed):
                self._collection.put_off(link.url)
            elif isinstance(error, Forbidden) or not urls:
                self._collection.forget(link.url)
            else:
                self._collection.finish(urls)
            return not isinstance(error, Failed)
        record = {
            "url": urls[-1],
            "outlet": answer.url.host.removeprefix("www."),
            "date": link.date or article.date or datetime.now(UTC).date().isoformat(),
            "title": normalise(link.title or article.title or "") or None,
            "text": article.text,
        }
        self._collection.finish(urls, record)
        self.result.articles += 1
        return True

    def _skip(self, url: str, reason: str) -> None:
        self.result.skipped[reason] += 1
        if self.result.skipped.total() <= EXAMPLES or reason.startswith("a feed"):
            self._say(f"{normalise(without_secrets(url))[:200]}: skipped, {reason}")

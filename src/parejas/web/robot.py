"""A polite client: it obeys robots.txt, paces itself for each host, and limits every request."""

import asyncio
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

import httpx
from protego import Protego

from parejas.web.addresses import Addresses, Failed, Forbidden, Refused, origin
from parejas.web.identity import ROBOT
from parejas.web.waiting import ATTEMPTS, BUSY, LONGEST_WAIT, retry_after

MAX_REDIRECTS = 5
MAX_ROBOTS = 2_000_000
REQUESTS_AT_ONCE = 8


class Answer(NamedTuple):
    url: httpx.URL
    status: int
    headers: httpx.Headers
    content: bytes


class Robot:
    def __init__(
        self,
        client: httpx.AsyncClient,
        addresses: Addresses,
        not_before: dict[str, float],
        delay: float,
        timeout: float,
    ) -> None:
        """`not_before` has the time at which each host may next be asked. It is kept up to date."""
        self._client, self._addresses, self._not_before = client, addresses, not_before
        self._delays: dict[str, float] = defaultdict(lambda: delay)
        self._timeout = timeout
        self._turns: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._slots = asyncio.Semaphore(REQUESTS_AT_ONCE)
        self._rules: dict[tuple[str, int], asyncio.Task[Protego]] = {}

    async def get(
        self,
        url: httpx.URL,
        limit: int,
        headers: Mapping[str, str] = {},
        on_redirect: Callable[[httpx.URL, int], None] = lambda url, status: None,
        obey: bool = True,
    ) -> Answer:
        """Each redirect meets the same checks as the first address."""
        for _ in range(MAX_REDIRECTS + 1):
            await self._addresses.of(url)
            if obey and not (await self._rules_for(url)).can_fetch(str(url), ROBOT):
                raise Forbidden("robots.txt forbids it")
            answer = await self._patiently(url, limit, headers)
            if answer.status not in (301, 302, 303, 307, 308) or "Location" not in answer.headers:
                return answer
            try:
                url = url.join(answer.headers["Location"]).copy_with(fragment=None)
            except httpx.InvalidURL, ValueError:
                raise Refused("a link that is not to the web") from None
            on_redirect(url, answer.status)
        raise Refused("too many redirects")

    def _rules_for(self, url: httpx.URL) -> asyncio.Task[Protego]:
        if origin(url) not in self._rules:
            self._rules[origin(url)] = asyncio.create_task(self._read_rules(url))
        return self._rules[origin(url)]

    async def _read_rules(self, url: httpx.URL) -> Protego:
        """As RFC 9309 has it, a missing file allows all, and one out of reach allows nothing."""
        try:
            answer = await self.get(url.join("/robots.txt"), MAX_ROBOTS, obey=False)
        except Refused as error:
            raise Failed(f"robots.txt could not be read: {error}") from None
        if answer.status >= 500:
            raise Failed(f"robots.txt could not be read: HTTP {answer.status}")
        text = answer.content.decode("utf-8-sig", errors="replace") if answer.status == 200 else ""
        rules = Protego.parse(text)
        if (asked := rules.crawl_delay(ROBOT) or 0) > self._delays[url.host]:
            self._not_before[url.host] += asked - self._delays[url.host]
            self._delays[url.host] = asked
        return rules

    async def _patiently(self, url: httpx.URL, limit: int, headers: Mapping[str, str]) -> Answer:
        host = url.host
        async with self._turns[host]:
            for attempt in range(ATTEMPTS):
                wait = self._not_before.get(host, 0) - time.time()
                if wait > LONGEST_WAIT:
                    raise Failed("its host asks us to come back later")
                await asyncio.sleep(wait)
                try:
                    async with self._slots, asyncio.timeout(self._timeout):
                        answer = await self._once(url, limit, headers)
                except TimeoutError:
                    raise Failed(f"no whole answer in {self._timeout:g} s") from None
                except (httpx.HTTPError, zlib.error) as error:
                    raise Failed(f"the request failed: {type(error).__name__}") from None
                finally:
                    self._not_before[host] = time.time() + self._delays[host]
                if answer.status not in BUSY:
                    return answer
                asked = retry_after(answer.headers)
                pause = self._delays[host] * 2 ** (attempt + 1) if asked is None else asked
                self._not_before[host] = max(self._not_before[host], time.time() + pause)
        raise Failed(f"HTTP {answer.status}")

    async def _once(self, url: httpx.URL, limit: int, headers: Mapping[str, str]) -> Answer:
        *others, last = await self._addresses.of(url)
        for address in others:
            try:
                return await self._from(address, url, limit, headers)
            except httpx.ConnectError, httpx.ConnectTimeout:
                continue
        return await self._from(last, url, limit, headers)

    async def _from(
        self, address: str, url: httpx.URL, limit: int, headers: Mapping[str, str]
    ) -> Answer:
        self._client.cookies.clear()  # They would be kept by address, which hosts can share.
        async with self._client.stream(
            "GET",
            url.copy_with(host=address),
            headers={"Host": url.netloc.decode(), **headers},
            extensions={"sni_hostname": url.raw_host.decode()},
        ) as response:
            content = bytearray()
            if response.status_code == 200:
                async for chunk in response.aiter_raw():
                    content += chunk
                    _require_within(content, limit)
        # Unpacked here, under the limit. A sitemap may be packed as a file and again in transit.
        for _ in range(2):
            if content.startswith(b"\x1f\x8b"):
                unpacker = zlib.decompressobj(31)
                content = bytearray(unpacker.decompress(content, limit + 1))
                _require_within(content, limit)
                if not unpacker.eof:
                    raise Failed("an answer that is cut short")
        return Answer(url, response.status_code, response.headers, bytes(content))


def _require_within(content: bytearray, limit: int) -> None:
    if len(content) > limit:
        raise Refused(f"larger than {limit:,} bytes")

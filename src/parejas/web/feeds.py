"""The links in an RSS or Atom feed, a sitemap, or an index of sitemaps."""

import io
import re
import time
from typing import NamedTuple

import feedparser
from defusedxml import DefusedXmlException, ElementTree

from parejas.corpus.dates import parse_date
from parejas.web.addresses import Refused

_SITEMAP = re.compile(rb"<(\w+:)?(urlset|sitemapindex)[\s>]")


class Link(NamedTuple):
    url: str
    date: str | None  # in ISO form
    title: str | None = None
    is_sitemap: bool = False


def links_in(content: bytes) -> list[Link]:
    """Newest first, as far as they have dates."""
    links = _sitemap(content) if _SITEMAP.search(content[:5000]) else _feed(content)
    return sorted(links, key=lambda link: link.date or "", reverse=True)


def _day(written: str | None) -> str | None:
    day = parse_date(written.strip()) if written else None
    return day.isoformat() if day else None


def _feed(content: bytes) -> list[Link]:
    # Given bytes, feedparser would first try them as the name of a file.
    feed = feedparser.parse(io.BytesIO(content), sanitize_html=False, resolve_relative_uris=False)
    if not feed.get("version"):
        raise Refused("not a feed or a sitemap")
    links = []
    for entry in feed.entries:
        which = "published" if "published" in entry else "updated"
        # The day as the outlet wrote it comes first, since the parsed one is in UTC.
        day = _day(entry[which]) if which in entry else None
        if not day and which in entry and (parsed := entry.get(f"{which}_parsed")):
            day = time.strftime("%Y-%m-%d", parsed)
        if url := entry.get("link"):
            links.append(Link(url, day, entry.get("title")))
    return links


def _sitemap(content: bytes) -> list[Link]:
    try:
        root = ElementTree.fromstring(content.lstrip())
    except ElementTree.ParseError, DefusedXmlException, LookupError, ValueError:
        raise Refused("a sitemap that is not sound XML") from None
    return [
        Link(
            url,
            _day(entry.findtext("{*}news/{*}publication_date") or entry.findtext("{*}lastmod")),
            entry.findtext("{*}news/{*}title"),
            root.tag.endswith("sitemapindex"),
        )
        for entry in root
        if (url := entry.findtext("{*}loc", "").strip())
    ]

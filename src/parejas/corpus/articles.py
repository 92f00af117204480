"""Takes the article out of a web page."""

import logging
import re
import warnings
from functools import cache
from typing import Any, NamedTuple

lazy from w3lib.encoding import html_to_unicode

from parejas.corpus.cleaning import POINTER

MAX_PAGE = 10_000_000
MAX_ELEMENTS = 100_000
# Captions, and the frames that hold them. No rule here is for one site.
_CAPTIONS = [
    "//figcaption",
    "//*[self::p or self::span or self::div or self::small][string-length(.) < 500]"
    "[contains(@class, 'caption') or contains(@class, 'epigrafe') or contains(@class, 'credit')]",
]
_BULLET = re.compile(r"^- ", re.MULTILINE)


class Article(NamedTuple):
    text: str
    title: str | None
    url: str | None
    date: str | None


@cache
def _trafilatura() -> Any:
    with warnings.catch_warnings(action="ignore"):  # about SOCKS proxies, which we do not use
        import trafilatura
    for name in ("trafilatura", "htmldate"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    return trafilatura


def page_text(content: bytes, content_type: str | None = None) -> str:
    return html_to_unicode(content_type, content)[1]


def article_of(page: str, url: str | None = None) -> Article | None:
    """None for a page without an article. Raises ValueError past the limit."""
    if page.count("<") > 2 * MAX_ELEMENTS:
        raise ValueError(f"a page of more than {MAX_ELEMENTS:,} elements")
    found = _trafilatura().bare_extraction(
        page,
        url=url,
        fast=True,
        include_comments=False,
        include_tables=False,
        with_metadata=True,
        prune_xpath=_CAPTIONS,
        # A wider search takes any year on the page for the date.
        date_extraction_params={"extensive_search": False, "original_date": True},
    )
    if not found or not found.text:
        return None
    lines = [line for line in _BULLET.sub("", found.text).split("\n") if not POINTER.match(line)]
    while lines[1:] and lines[-1].count(" ") < 2 and lines[-1][-1:].isalpha():
        lines.pop()  # The heading of a box of links that was left out.
    return Article("\n".join(lines), found.title, url or found.url, found.date)

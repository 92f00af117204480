"""Takes the article out of a web page."""

import logging
import re
from typing import NamedTuple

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


def page_text(content: bytes) -> str:
    from trafilatura.utils import detect_encoding

    return content.decode((detect_encoding(content) or ["utf-8"])[0], errors="replace")


def article_of(page: str, url: str | None = None) -> Article | None:
    """None for a page without an article. Raises ValueError past the limit."""
    import trafilatura

    if page.count("<") > 2 * MAX_ELEMENTS:
        raise ValueError(f"a page of more than {MAX_ELEMENTS:,} elements")
    for name in ("trafilatura", "htmldate"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    found = trafilatura.bare_extraction(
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
    if not isinstance(found, trafilatura.settings.Document) or not found.text:
        return None
    return Article(_BULLET.sub("", found.text), found.title, url or found.url, found.date)

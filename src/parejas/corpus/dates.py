"""Reads the day on which a document was published."""

import re
from datetime import date
from functools import lru_cache
from typing import Literal

lazy import dateparser  # Half a second, which most corpora do not need.

_YEAR_FIRST = re.compile(r"(\d{4})-\d\d-\d\d(?!\d)|\d{8}$")
_YEAR_LAST = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-]\d\d")
MAX_LENGTH = 100


def figure_order(value: str) -> Literal["day first", "month first", "either"] | None:
    """The order in which a date such as 03/04/2023 makes sense. None for any other form."""
    figures = _YEAR_LAST.match(value)
    if not figures:
        return None
    return (
        "day first" if int(figures[1]) > 12 else "month first" if int(figures[2]) > 12 else "either"
    )


@lru_cache(maxsize=10_000)
def parse_date(value: str) -> date | None:
    """The day as written, in Spanish, English or day-first figures, or as a Unix time."""
    if iso := _YEAR_FIRST.match(value):
        try:
            return date.fromisoformat(iso.group())
        except ValueError:
            return None
    if len(value) > MAX_LENGTH or figure_order(value) == "month first":
        return None
    moment = dateparser.parse(
        value,
        languages=["es", "en"],
        settings={
            "DATE_ORDER": "YMD" if re.match(r"\d{4}\D", value) else "DMY",
            "STRICT_PARSING": True,
            "PARSERS": ["timestamp", "absolute-time"],
            # Otherwise a Unix time gives another day on a machine in another zone.
            "TIMEZONE": "UTC" if value.isdigit() else "local",
        },
    )
    return moment.date() if moment else None

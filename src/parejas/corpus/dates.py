"""Reads the day on which a document was published."""

import re
from datetime import date
from functools import lru_cache

_YEAR_FIRST = re.compile(r"(\d{4})-\d\d-\d\d(?!\d)|\d{8}$")
_YEAR_LAST = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-]\d\d")
MAX_LENGTH = 100


def is_month_first(value: str) -> bool:
    """Whether a date in figures makes sense only in the order of the United States."""
    figures = _YEAR_LAST.match(value)
    return bool(figures and int(figures[1]) <= 12 < int(figures[2]))


@lru_cache(maxsize=10_000)
def parse_date(value: str) -> date | None:
    """The day as written, in Spanish, English or day-first figures, or as a Unix time."""
    if iso := _YEAR_FIRST.match(value):
        try:
            return date.fromisoformat(iso.group())
        except ValueError:
            return None
    if len(value) > MAX_LENGTH or is_month_first(value):
        return None
    import dateparser  # Half a second, which most corpora do not need.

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

"""When a server asks us to come back later."""

import time
from email.utils import parsedate_to_datetime

import httpx

BUSY = (429, 500, 502, 503, 504)
LONGEST_WAIT = 120  # seconds; for a longer one, a later run tries again
ATTEMPTS = 3


def retry_after(headers: httpx.Headers) -> float | None:
    """Seconds from now. The header holds either seconds or a date."""
    value = headers.get("Retry-After", "").strip()
    try:
        seconds = (
            int(value[:9])
            if value.isdecimal()
            else parsedate_to_datetime(value).timestamp() - time.time()
        )
    except ValueError, OverflowError:
        return None
    return max(0, seconds)

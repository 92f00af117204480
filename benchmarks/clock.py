"""Times a call in this process."""

import time
from collections.abc import Callable


def timed[Result](call: Callable[[], Result]) -> tuple[float, Result]:
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result

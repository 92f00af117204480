"""Columns of a user's cells. They repeat a few values, so each value is worked on once."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from parejas.arrays import Ints

type Cells = NDArray[Any]  # of Python objects


def coded[Value: Hashable](values: Iterable[Value]) -> tuple[list[Value], Ints]:
    """The distinct values as they first come, and the place of each value among them."""
    places: dict[Value, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(places.__getitem__, values), np.int64)
    return list(places), codes


def mapped[Value: Hashable](
    function: Callable[[Value], object], values: Iterable[Value], dtype: DTypeLike = object
) -> Cells:
    distinct, codes = coded(values)
    return np.fromiter(map(function, distinct), dtype)[codes]

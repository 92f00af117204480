"""Ids come from content, so they are the same in every run and under any sharding."""

from collections.abc import Iterable

import numpy as np
from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest

from parejas.arrays import Ints


def text_id(text: str) -> int:
    return xxh3_64_intdigest(text.encode())


def content_id(*parts: object) -> str:
    """As users see it. With a seed among its parts, it also serves as a lot."""
    return xxh3_64_hexdigest("\t".join(map(str, parts)).encode())


def source_id(name: str) -> int:
    return text_id(name.casefold())


def pair_ids(first: Ints, second: Ints) -> Ints:
    """One id for each pair of ids, in either order, evenly spread over 64 bits."""
    low, high = np.minimum(first, second), np.maximum(first, second)
    return _scramble(_scramble(low.astype(np.uint64)) + high.astype(np.uint64))


def lots_of(ids: Ints, seed: int) -> Ints:
    """A seeded random number for each id, so that a larger draw holds a smaller one."""
    return pair_ids(ids, np.full(len(ids), seed, dtype=np.uint64))


def _scramble(ids: Ints) -> Ints:
    """The finaliser of SplitMix64."""
    ids = (ids ^ ids >> 30) * np.uint64(0xBF58476D1CE4E5B9)
    ids = (ids ^ ids >> 27) * np.uint64(0x94D049BB133111EB)
    return ids ^ ids >> 31


def from_hex(ids: Iterable[str]) -> Ints:
    return np.frombuffer(bytes.fromhex("".join(ids)), ">u8").astype(np.uint64)


def as_hex(ids: Ints) -> list[str]:
    """Ids as users see them: a 64-bit number loses digits in JSON and in spreadsheets."""
    return [f"{number:016x}" for number in ids.tolist()]

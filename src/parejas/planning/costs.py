"""What a sentence costs, as `benchmarks.scale` and `benchmarks.speed` measure it."""

import math
from typing import NamedTuple

from parejas.cluster.local import WORKER_MEMORY

Span = tuple[float, float]  # from the least to the most that real corpora have shown

DISTINCT = 0.9  # of the sentences that pass the filters
START_SECONDS = 10
# Seconds of one core.
READING = 50e-6
SEARCH = 200e-6  # sketch, shuffle and search, in a small run
SEARCH_GROWTH = 0.25e-6  # more, times the square root of the run's sentences
UPKEEP = 12e-6  # for each sentence that the run has already
ENCODING: Span = (25e-6, 110e-6)  # for a character, with and without int8 instructions
# At a minimum score of 3. Each point less multiplies both.
ENCODED: Span = (0.04, 0.25)  # times that a sentence goes through the model
PAIRS: Span = (0.0005, 0.012)
PER_POINT = 7
EXHAUSTIVE = 6  # times the cost of encoding each sentence once
# Bytes.
STATE = 480
TEXT_COPIES = 2.5  # documents, their spares, and sentences
WORKING = 1400
DRIVER_MEMORY = 1 << 29


class Size(NamedTuple):
    sentences: float
    characters: float = 150  # of a sentence
    reading: float = READING
    encoding: Span = ENCODING
    stored: float = 0  # sentences that the run has already
    min_score: float = 3
    exhaustive: bool = False

    @property
    def _lowered(self) -> float:
        return float(PER_POINT ** (3 - self.min_score))

    def core_seconds(self) -> Span:
        search = SEARCH + SEARCH_GROWTH * math.sqrt(self.sentences + self.stored)
        plain = self.sentences * (self.reading + search) + self.stored * UPKEEP
        low, high = (
            plain + self.sentences * self.characters * speed * self._encoded(share)
            for speed, share in zip(self.encoding, ENCODED, strict=True)
        )
        return low, high

    def _encoded(self, share: float) -> float:
        return EXHAUSTIVE if self.exhaustive else min(EXHAUSTIVE, share * self._lowered)

    def seconds(self, cores: int) -> Span:
        low, high = (START_SECONDS + own / cores for own in self.core_seconds())
        return low, high

    def pairs(self) -> Span:
        low, high = (self.sentences * min(4, share * self._lowered) for share in PAIRS)
        return low, high

    def disk(self) -> Span:
        """When it has ended, and at the most while it runs."""
        kept = self.sentences * (STATE + TEXT_COPIES * self.characters)
        return kept, kept + self.sentences * (WORKING + 4 * self.characters)


def memory(workers: int) -> int:
    return DRIVER_MEMORY + workers * WORKER_MEMORY

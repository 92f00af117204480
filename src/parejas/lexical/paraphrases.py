"""What a user's PPDB packs say about some phrases."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Set

from parejas.evaluation.problems import Problems
from parejas.lexical.ppdb import SIZES, Pack, pairs_in, read_rules

FEATURES = ("listed", "paraphrase", "surest pack", "paraphrases", "shared paraphrases")


class Paraphrases:
    """It keeps only the rules of `phrases`, so a pack of any size fits."""

    def __init__(self, packs: Iterable[Pack], phrases: Set[str], problems: Problems) -> None:
        self._of: dict[str, dict[str, float]] = defaultdict(dict)
        for pack in packs:
            sureness = 1 - SIZES.index(pack.size or SIZES[-1]) / len(SIZES)
            for one, two in pairs_in(read_rules(pack.path, problems, Counter())):
                for own, other in ((one, two), (two, one)):
                    if own in phrases:
                        self._of[own][other] = max(sureness, self._of[own].get(other, 0))

    def features(self, first: str, second: str) -> list[float]:
        """The values of `FEATURES`, from the first to the second."""
        one, two = self._of.get(first, {}), self._of.get(second, {})
        return [
            bool(one),
            second in one,
            one.get(second, 0),
            math.log1p(len(one)) / 4,
            (len(one.keys() & two.keys()) ** 2 / max(1, len(one) * len(two))) ** 0.25,
        ]

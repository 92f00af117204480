"""`parejas lexical sample`: a stratified random sample of PPDB, in one pass.

Each pair gets a lot from a hash of its phrases, and each stratum keeps its lowest lots. Beyond
those, only the lots are kept, at 8 bytes a rule, to know a pair that a smaller size has.
"""

import heapq
import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from pydantic import Field, NonNegativeInt
from xxhash import xxh3_64_intdigest

from parejas.arrays import Ints
from parejas.errors import InputError
from parejas.evaluation.problems import Problems
from parejas.ids import content_id
from parejas.lexical.ppdb import SIZES, Pack, Rule, read_rules
from parejas.lexical.relations import part_of_speech
from parejas.settings import Checked

TYPES = ("lexical", "one-to-many", "phrasal")
MAX_QUOTA = 1_000_000
BLOCK = 20_000


class Request(Checked):
    quotas: list[NonNegativeInt] = Field(min_length=3, max_length=3)
    seed: int = Field(0, ge=0, lt=2**63)


@dataclass(frozen=True)
class Sampled:
    items: pa.Table
    strata: dict[str, dict[str, int]]  # items by size, and by type
    rules: int
    skipped: dict[str, int]  # rules, by reason


class _Stratum:
    def __init__(self, quota: int) -> None:
        self._quota, self.rules = quota, dict[int, Rule]()
        self.bar = 2**64 - 1 if quota else 0  # No higher lot can be among the lowest.

    def offer(self, lot: int, rule: Rule) -> None:
        self.rules.setdefault(lot, rule)  # A pack has its best rules first.
        if len(self.rules) > 2 * self._quota:
            self.rules = {lot: self.rules[lot] for lot in heapq.nsmallest(self._quota, self.rules)}
            self.bar = max(self.rules)


def sample_packs(packs: list[Pack], request: Request, say: Callable[[str], None]) -> Sampled:
    sizes = _sizes(packs, say)
    if not 0 < sum(request.quotas) <= MAX_QUOTA:
        raise InputError(f"The quotas must add up to between 1 and {MAX_QUOTA:,}.")
    strata = {size: list(map(_Stratum, request.quotas)) for size in sizes}
    problems, skipped, read = Problems(skip=True), Counter[str](), 0
    smaller: list[Ints] = []
    for size in sizes:
        files = (read_rules(pack.path, problems, skipped) for pack in packs if pack.size == size)
        lots: list[Ints] = [np.empty(0, dtype=np.uint64)]
        for block in itertools.batched(itertools.chain.from_iterable(files), BLOCK, strict=False):
            own = _offer(block, strata[size], smaller, request.seed, skipped)
            lots += [own] if size != sizes[-1] else []
            read += len(own)
        smaller.append(np.concatenate(lots))
        smaller[-1].sort()
    problems.settle(say)

    rows = []
    for number, (name, quota) in enumerate(zip(TYPES, request.quotas, strict=True)):
        ranked = [
            [(*own, size) for own in sorted(strata[size][number].rules.items())] for size in sizes
        ]
        # One from each size in turn, so that the others make up for a size that runs out.
        turns = filter(None, itertools.chain.from_iterable(itertools.zip_longest(*ranked)))
        drawn = [(lot, rule, size, name) for lot, rule, size in itertools.islice(turns, quota)]
        if len(drawn) < quota:
            say(f"The packs hold only {len(drawn):,} of the {quota:,} {name} pairs asked for.")
        rows += drawn
    if not rows:
        raise InputError("The packs hold no pair of the types asked for.")
    counts = Counter(row[2:] for row in rows)
    by_size = {size: {name: counts[size, name] for name in TYPES} for size in sizes}
    return Sampled(_table(rows), by_size, read, dict(skipped))


def _sizes(packs: list[Pack], say: Callable[[str], None]) -> list[str]:
    unnamed = [pack.path for pack in packs if not pack.size]
    if unnamed and len(unnamed) < len(packs):
        raise InputError(
            f"The name of {unnamed[0]} does not tell its size. Give it as SIZE=FILE, with one of "
            f"{', '.join(SIZES)}."
        )
    sizes = [size for size in ("", *SIZES) if any(pack.size == size for pack in packs)]
    if len(sizes) == 1:
        say("The packs are of one size, so the sample is not stratified by size.")
    return sizes


def _offer(
    rules: Iterable[Rule],
    strata: list[_Stratum],
    smaller: list[Ints],
    seed: int,
    skipped: Counter[str],
) -> Ints:
    """Returns the lots of all the rules that have words. A pair and its reverse share one."""
    lots, hopeful = [], []
    for rule in rules:
        _, one, two = rule
        if not (one[0].isalpha() and two[0].isalpha()) and not all(
            any(map(str.isalpha, phrase)) for phrase in (one, two)
        ):
            skipped["a phrase without letters"] += 1
            continue
        lot = xxh3_64_intdigest((f"{one}\t{two}" if one < two else f"{two}\t{one}").encode(), seed)
        lots.append(lot)
        if lot < (stratum := strata[(" " in one) + (" " in two)]).bar:
            hopeful.append((lot, rule, stratum))
    wanted = np.array([lot for lot, _, _ in hopeful], dtype=np.uint64)
    new = np.ones(len(wanted), dtype=bool)
    for known in smaller:
        new &= np.searchsorted(known, wanted) == np.searchsorted(known, wanted, side="right")
    for lot, rule, stratum in itertools.compress(hopeful, new):
        stratum.offer(lot, rule)
    return np.array(lots, dtype=np.uint64)


def _table(rows: list[tuple[int, Rule, str, str]]) -> pa.Table:
    columns = defaultdict(list)
    for _, (category, one, two), size, name in sorted(rows, key=lambda row: content_id(row[0])):
        own = {"item": f"p{content_id(one, two)}", "phrase1": one, "phrase2": two}
        own |= {"tags1": category, "tags2": category, "dataset": "ppdb", "type": name, "size": size}
        for column, cell in (
            own | {"part_of_speech": category and part_of_speech(category)}
        ).items():
            columns[column].append(cell)
    return pa.table(columns)

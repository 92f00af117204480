"""`parejas lexical sample`: a stratified random sample of PPDB, in one pass.

Each pair gets a lot from a hash of its phrases, and each stratum keeps its lowest lots. Beyond
those, only the lots are kept, at 8 bytes a rule, to know a pair that a smaller size has.
"""

import itertools
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import Field, NonNegativeInt
from xxhash import xxh3_64_intdigest

from parejas.arrays import Ints
from parejas.errors import InputError
from parejas.evaluation.problems import Problems
from parejas.ids import content_id
from parejas.lexical.ppdb import SIDES, SIZES, Pack, flags, read_rules
from parejas.lexical.relations import part_of_speech
from parejas.settings import Checked

TYPES = ("lexical", "one-to-many", "phrasal")
MAX_QUOTA = 1_000_000

Rule = tuple[str, str, str]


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
        self._quota, self._parts, self._held = quota, list[pa.Table](), 0
        self.bar = 2**64 - 1 if quota else 0  # No higher lot can be among the lowest.

    def offer(self, rules: pa.Table) -> None:
        self._parts.append(rules)
        self._held += len(rules)
        if self._held > 2 * self._quota:
            self._parts = [lowest := self._lowest()]
            self._held = len(lowest)
            self.bar = lowest["lot"][-1].as_py() if self._held == self._quota else self.bar

    def ranked(self) -> list[tuple[int, Rule]]:
        *rule, lots = self._lowest().to_pydict().values()
        return list(zip(lots, zip(*rule, strict=True), strict=True))

    def _lowest(self) -> pa.Table:
        """Of two rules with one lot it keeps the first, since a pack has its best rules first."""
        rules = pa.concat_tables(self._parts)
        return rules.take(np.unique(rules["lot"], return_index=True)[1][: self._quota])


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
        for block in itertools.chain.from_iterable(files):
            own = _offer(block, strata[size], smaller, request.seed, skipped)
            lots += [own] if size != sizes[-1] else []
            read += len(own)
        smaller.append(np.concatenate(lots))
        smaller[-1].sort()
    problems.settle(say)

    rows = []
    for number, (name, quota) in enumerate(zip(TYPES, request.quotas, strict=True)):
        ranked = [[(*own, size) for own in strata[size][number].ranked()] for size in sizes]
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
    rules: pa.Table,
    strata: list[_Stratum],
    smaller: list[Ints],
    seed: int,
    skipped: Counter[str],
) -> Ints:
    """Returns the lots of all the rules that have words. A pair and its reverse share one."""
    worded = pc.and_(*(pc.match_substring_regex(rules[side], r"\pL") for side in SIDES))
    if letterless := int((~flags(worded)).sum()):
        skipped["a phrase without letters"] += letterless
        rules = rules.filter(worded)
    sides = [rules[side] for side in SIDES]
    keys = pc.binary_join_element_wise(
        pc.min_element_wise(*sides), pc.max_element_wise(*sides), "\t"
    )
    hashes = map(xxh3_64_intdigest, np.asarray(keys.cast(pa.binary())), itertools.repeat(seed))
    lots = np.fromiter(hashes, np.uint64, len(rules))
    types = np.sum([flags(pc.match_substring(side, " ")) for side in sides], axis=0)
    for number, stratum in enumerate(strata):
        rows = np.flatnonzero((types == number) & (lots < stratum.bar))
        rows = rows[np.argsort(lots[rows], kind="stable")]  # They are looked up faster in order.
        for known in smaller:
            rows = rows[known.searchsorted(lots[rows]) == known.searchsorted(lots[rows], "right")]
        stratum.offer(rules.take(rows).append_column("lot", [lots[rows]]))
    return lots


def _table(rows: list[tuple[int, Rule, str, str]]) -> pa.Table:
    _, rules, sizes, types = zip(*sorted(rows, key=lambda row: content_id(row[0])), strict=True)
    categories, firsts, seconds = zip(*rules, strict=True)
    return pa.table(
        {
            "item": [f"p{content_id(one, two)}" for _, one, two in rules],
            "phrase1": firsts,
            "phrase2": seconds,
            "tags1": categories,
            "tags2": categories,
            "dataset": ["ppdb"] * len(rows),
            "type": types,
            "size": sizes,
            "part_of_speech": [own and part_of_speech(own) for own in categories],
        }
    )

"""`parejas lexical intersect`: the pairs of PPDB that a benchmark's problems contain."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import pyarrow as pa

from parejas.errors import InputError
from parejas.evaluation.problems import Problems
from parejas.ids import content_id
from parejas.lexical.benchmarks import Problem
from parejas.lexical.ppdb import pairs_in, read_rules
from parejas.lexical.tagging import phrases_of, tag_sentences

Scan = dict[str, Any]  # JSON, so that it can come from a worker
COLUMNS = ("dataset", "split", "phrase1", "phrase2", "tags1", "tags2")


@dataclass(frozen=True)
class Intersected:
    items: pa.Table
    splits: dict[str, tuple[int, int]]  # the items of each, and its pairs whatever their tags
    skipped: dict[str, int]  # rules, by reason


def scan_pack(path: Path, phrases: Set[str]) -> Scan:
    """The rules that have one of `phrases` on each side."""
    problems, skipped = Problems(skip=True), Counter[str]()
    rules = pairs_in(read_rules(path, problems, skipped))
    pairs = {(one, two) for one, two in rules if one in phrases and two in phrases}
    return {"pairs": sorted(pairs), "skipped": skipped, "bad": [problems.count, problems.shown]}


def intersect(
    benchmark: list[Problem],
    tagger: str,
    scan: Callable[[Set[str]], Iterable[Scan]],
    either_order: bool,
    say: Callable[[str], None],
) -> Intersected:
    say(f"Tagging the sentences of {len(benchmark):,} problems")
    tagged = tag_sentences((text for problem in benchmark for text in problem[2:]), tagger)
    phrases = {text: phrases_of(words) for text, words in tagged.items()}
    paraphrases: dict[str, set[str]] = defaultdict(set)
    problems, skipped = Problems(skip=True), Counter[str]()
    for found in scan({phrase for own in phrases.values() for phrase in own}):
        problems.extend(*found["bad"])
        skipped.update(found["skipped"])
        for one, two in found["pairs"]:
            paraphrases[one].add(two)
            if either_order:
                paraphrases[two].add(one)
    problems.settle(say)

    counts = Counter[tuple[str, ...]]()
    for dataset, split, premise, hypothesis in benchmark:
        own, other = phrases[premise], phrases[hypothesis]
        for one in own.keys() & paraphrases.keys():
            for two in other.keys() & paraphrases[one]:
                counts.update((dataset, split, one, two, *t) for t in product(own[one], other[two]))
    if not counts:
        raise InputError(
            "No pair of the packs has a phrase in a premise and one in its hypothesis."
        )
    rows = sorted(counts)
    columns = {"item": [f"b{content_id(*row)}" for row in rows]}
    columns |= dict(zip(COLUMNS, map(list, zip(*rows, strict=True)), strict=True))
    items, pairs = (Counter(row[:2] for row in own) for own in (rows, {row[:4] for row in rows}))
    splits = {" ".join(name).strip(): (count, pairs[name]) for name, count in items.items()}
    table = pa.table({**columns, "problems": [counts[row] for row in rows]})
    return Intersected(table, splits, dict(skipped))

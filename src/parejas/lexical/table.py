"""The paraphrase table: each pair of phrases once, with its count, relation and best example."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pyarrow as pa

from parejas.ids import content_id
from parejas.lexical.alignment import Substitution
from parejas.lexical.classifier import Relation
from parejas.lexical.relations import RELATIONS

SCHEMA = pa.schema(
    {
        **dict.fromkeys(("item", "phrase1", "phrase2"), pa.string()),
        "count": pa.int64(),
        "relation": pa.string(),
        **dict.fromkeys(("probability", "likeness"), pa.float64()),
        "doubtful": pa.bool_(),
        **dict.fromkeys(("example1", "example2", "url1", "url2"), pa.string()),
    }
)
SUBSTITUTES = ("equivalent", "forward", "reverse")
LEAST_CHANCE = 0.4  # of one of those
EXCLUSIVE = ("alternative", "opposite", "unrelated")


@dataclass(frozen=True)
class Mined:
    rows: pa.Table
    relations: dict[str, int]
    skipped: dict[str, int]  # pairs of phrases, by reason


@dataclass(frozen=True)
class Entry:
    phrases: tuple[str, str]
    count: int  # pairs of sentences
    example: int  # the row of the best of them
    best: Substitution


def gathered(found: Iterable[tuple[int, Substitution]]) -> list[Entry]:
    """From what each row of the run's pairs gave. The commonest come first."""
    seen: dict[tuple[str, str], dict[int, Substitution]] = defaultdict(dict)
    for row, own in sorted(found):
        seen[min(own[:2]), max(own[:2])][row] = own
    entries = []
    for phrases, rows in seen.items():
        example, best = max(rows.items(), key=lambda own: (own[1].sure, own[1].likeness))
        entries.append(Entry(phrases, len(rows), example, best))
    return sorted(entries, key=lambda own: (-own.count, -own.best.likeness, own.phrases))


def table_of(
    entries: Sequence[Entry],
    relations: Iterable[Relation],
    pairs: pa.Table,
    keep_doubtful: bool,
    skipped: Counter[str],
) -> Mined:
    rows = []
    examples = pairs.take(pa.array([entry.example for entry in entries], pa.int64())).to_pylist()
    for entry, (label, chances), example in zip(entries, relations, examples, strict=True):
        unlikely = label in EXCLUSIVE or sum(chances[own] for own in SUBSTITUTES) < LEAST_CHANCE
        doubtful = unlikely or not entry.best.sure
        if doubtful and not keep_doubtful:
            skipped[
                "a loose match, or forms that do not agree"
                if not entry.best.sure
                else "a relation that changes the meaning"
            ] += 1
            continue
        sides = (1, 2) if entry.best[:2] == entry.phrases else (2, 1)
        texts = [example[f"{name}{side}"] for name in ("sentence", "url") for side in sides]
        own = entry.count, label, chances[label], entry.best.likeness, doubtful
        cells = f"m{content_id(*entry.phrases)}", *entry.phrases, *own, *texts
        rows.append(dict(zip(SCHEMA.names, cells, strict=True)))
    counts = Counter(row["relation"] for row in rows)
    by_relation = {label: counts[label] for label in RELATIONS if counts[label]}
    return Mined(pa.Table.from_pylist(rows, SCHEMA), by_relation, dict(+skipped))

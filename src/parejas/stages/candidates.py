"""From neighbours to candidates: each pair once, with its kind and its promise."""

from collections import Counter

import numpy as np

from parejas.arrays import Columns, Flags, Ints, rank_in_run, rows_of, run_starts
from parejas.ids import pair_ids
from parejas.mining import kinds as rules
from parejas.mining.kinds import COPY, KINDS, PARAPHRASE, TEMPLATE
from parejas.mining.margins import LEVELS_PER_POINT, margins
from parejas.mining.promise import LEVELS, clues, promise_levels
from parejas.mining.restrictions import SEVERAL
from parejas.similarity.sketch import shipped_table
from parejas.stages.task import Receipt, Task
from parejas.store import tables
from parejas.store.shards import Range

# Only one is written, and the most promising one may have the wrong numbers.
TRIED_OF_TWO_TEMPLATES = 3
_SKETCHED = ["key_words", "length", "wording", "skeleton", "signature", "story"]
_SKETCHED += ["words", "first_day", "last_day", "alone"]


def find_templates(task: Task, sketches: list[str]) -> Receipt:
    """The skeletons that many sentences share."""
    skeletons = np.concatenate([task.shards.columns(f, ["skeleton"])["skeleton"] for f in sketches])
    ids, counts = np.unique(skeletons, return_counts=True)
    task.write("templates", tables.TEMPLATES, {"id": ids[counts >= rules.LARGE_TEMPLATE]})
    return {}


def rank_candidates(
    task: Task,
    bounds: Range,
    neighbours: list[str],
    sketches: list[str],
    sentences: list[str],
    templates: str,
    kinds: list[str],
    same_document: bool,
    keep_doubtful: bool,
    exhaustive: bool,
) -> Receipt:
    pairs = task.shards.in_range(neighbours, bounds)
    pairs = rows_of(pairs, np.unique(pair_ids(pairs["first"], pairs["second"]), True)[1])
    one, two = (task.shards.look_up(sketches, pairs[s], _SKETCHED) for s in ("first", "second"))
    pairs["level"] = np.zeros(len(pairs["id"]), dtype=np.int16)
    if not exhaustive and len(pairs["id"]):
        keys, lengths = (one["key_words"], two["key_words"]), (one["length"], two["length"])
        pairs["level"] = promise_levels(clues(shipped_table(), pairs["cosine"], keys, lengths))

    kind = pairs["kind"] = _kinds_by_wording(task, sentences, pairs, one, two)
    task.write("twins", tables.TWINS, rows_of(pairs, (kind == COPY) | (kind == TEMPLATE)))
    large = task.shards.columns(templates)["id"]
    formulaic = np.isin(one["skeleton"], large) & np.isin(two["skeleton"], large)
    kind[(kind == PARAPHRASE) & formulaic] = TEMPLATE
    if not same_document:  # The copies of a syndicated article are one article.
        kind[(one["story"] == two["story"]) & (one["story"] != SEVERAL)] = COPY

    wanted = np.isin(kind, [KINDS.index(name) for name in kinds])
    unwanted = Counter(np.take(KINDS, kind[~wanted]).tolist())
    pairs["unlike"] = one["wording"] != two["wording"]
    pairs["margin"] = margins(one, two) * ((kind == PARAPHRASE) & (not keep_doubtful))
    if not exhaustive:
        lowered = pairs["level"] + LEVELS_PER_POINT * pairs["margin"]
        pairs["level"] = np.minimum(lowered, LEVELS - 1).astype(np.int16)
    pairs = rows_of(pairs, wanted)
    pairs = rows_of(pairs, np.lexsort((pairs["level"], pairs["kind"] != PARAPHRASE, pairs["id"])))
    spare = (rank_in_run(pairs["id"]) >= TRIED_OF_TWO_TEMPLATES) & (pairs["kind"] == PARAPHRASE)
    pairs = rows_of(pairs, ~spare)
    pairs["counted"] = _counted(pairs)
    task.write("candidates", tables.CANDIDATES, pairs)
    by_level = np.bincount(pairs["level"][pairs["counted"]], minlength=LEVELS)
    return {
        "pairs": len(pairs["id"]),
        "counted_by_level": by_level.tolist(),
        "unwanted": unwanted,
        "spare": int(spare.sum()),
    }


def _kinds_by_wording(
    task: Task, sentences: list[str], pairs: Columns, one: Columns, two: Columns
) -> Ints:
    kind = np.full(len(pairs["id"]), PARAPHRASE, dtype=np.int8)
    close = rules.may_share_wording(one["signature"], two["signature"])
    close |= one["skeleton"] == two["skeleton"]
    ids = (pairs[side][close] for side in ("first", "second"))
    texts = (task.shards.look_up(sentences, own, ["text"])["text"] for own in ids)
    kind[close] = [KINDS.index(name) for name in map(rules.pair_kind, *texts, strict=True)]
    return kind


def _counted(pairs: Columns) -> Flags:
    """A cluster of templates counts once, through its first pair whose words differ."""
    unlike = np.flatnonzero(pairs["unlike"])
    counted = np.zeros(len(pairs["id"]), dtype=bool)
    counted[unlike[run_starts(pairs["id"][unlike])]] = True
    return counted

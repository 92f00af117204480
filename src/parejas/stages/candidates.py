"""From neighbours to candidates: each pair once, with its kind and its promise."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from parejas.arrays import Columns, Flags, Floats, Ints, rank_in_run, rows_of, run_starts
from parejas.ids import pair_ids
from parejas.mining import kinds as rules
from parejas.mining import promise
from parejas.mining.forecast import after_conflicts, forecasts
from parejas.mining.kinds import COPY, KINDS, PARAPHRASE, TEMPLATE
from parejas.mining.margins import margins
from parejas.mining.promise import LEVELS, LEVELS_PER_POINT
from parejas.mining.restrictions import SEVERAL
from parejas.similarity.sketch import shipped_table
from parejas.stages.task import Receipt, Task
from parejas.store import tables
from parejas.store.shards import Range, Shards, as_columns

# Only one is written, and the most promising one may have the wrong numbers.
TRIED_OF_TWO_TEMPLATES = 3
# A larger corpus has ever more candidates this unpromising, and 1% of its twins among them. Telling
# a kind is slow, so theirs waits until one is scored, and until then it is taken for a paraphrase.
UNLIKELY, UNTOLD = 1100, -1
NEAR_THE_MINIMUM = 0.2  # Only there can a conflict change what the default gate does.
_PLACED = ["story", "first_day", "last_day", "alone", "change"]


@dataclass(frozen=True)
class Context:
    """What the whole corpus makes of a pair. Later input can change it."""

    sentences: list[list[str]]
    places: list[str]
    templates: list[str]
    kinds: list[str]
    same_document: bool
    keep_doubtful: bool

    def sides(self, shards: Shards, pairs: Columns, more: Sequence[str] = ()) -> list[Columns]:
        wanted, count = ["skeleton", "words", *more], len(pairs["first"])
        ids = np.concatenate([pairs["first"], pairs["second"]])
        both = shards.look_up(self.sentences, ids, wanted)
        both |= shards.look_up([self.places], ids, _PLACED)
        return [rows_of(both, slice(count)), rows_of(both, slice(count, None))]

    def judge(
        self, shards: Shards, by_wording: Ints, one: Columns, two: Columns
    ) -> tuple[Ints, Floats, Flags]:
        """Each pair's kind, its margin, and whether that kind is wanted."""
        kind = np.where(by_wording == UNTOLD, PARAPHRASE, by_wording)
        large = shards.joined(self.templates, tables.TEMPLATES)["id"]
        formulaic = np.isin(one["skeleton"], large) & np.isin(two["skeleton"], large)
        kind[(kind == PARAPHRASE) & formulaic] = TEMPLATE
        if not self.same_document:  # The copies of a syndicated article are one article.
            kind[(one["story"] == two["story"]) & (one["story"] != SEVERAL)] = COPY
        margin = margins(one, two) * ((kind == PARAPHRASE) & (not self.keep_doubtful))
        return kind, margin, np.isin(kind, [KINDS.index(name) for name in self.kinds])


def rank_candidates(
    task: Task,
    bounds: Range,
    neighbours: list[str],
    context: Receipt,
    exhaustive: bool,
    everyone: bool,
    min_score: float,
) -> Receipt:
    corpus = Context(**context)
    pairs = as_columns(task.shards.in_range(neighbours, bounds, tables.NEIGHBOURS))
    pairs["cluster"], pairs["id"] = pairs["id"], pair_ids(pairs["first"], pairs["second"])
    pairs = rows_of(pairs, np.unique(pairs["id"], return_index=True)[1])
    one, two = corpus.sides(task.shards, pairs, ["key_words", "length", "wording", "signature"])
    pairs["level"] = np.zeros(len(pairs["id"]), dtype=np.int16)
    if ranked := not exhaustive and len(pairs["id"]):
        keys, lengths = (one["key_words"], two["key_words"]), (one["length"], two["length"])
        pairs["clues"] = promise.clues(shipped_table(), pairs["cosine"], keys, lengths)
        pairs["level"] = promise.promise_levels(pairs["clues"])

    pairs["kind"] = _kinds_by_wording(task, corpus, pairs, one, two)
    twins = np.isin(pairs["kind"], [COPY, TEMPLATE])
    task.write(tables.TWINS, rows_of(pairs, twins))
    pairs["now"], pairs["margin"], wanted = corpus.judge(task.shards, pairs["kind"], one, two)
    unwanted = Counter(np.take(KINDS, pairs["now"][~wanted]).tolist())
    # Two sentences that an earlier increment had were counted by it.
    fresh = everyone | (one["change"] == tables.NEW) | (two["change"] == tables.NEW)
    pairs["unlike"] = (one["wording"] != two["wording"]) & fresh

    pairs = rows_of(pairs, wanted)
    if ranked:
        pairs["level"] = _final_levels(task, corpus, pairs, min_score)
    other = pairs["now"] != PARAPHRASE
    pairs = rows_of(pairs, np.lexsort((pairs["level"], other, pairs["cluster"])))
    spare = (rank_in_run(pairs["cluster"]) >= TRIED_OF_TWO_TEMPLATES) & (pairs["now"] == PARAPHRASE)
    pairs = rows_of(pairs, ~spare)
    pairs["counted"] = _counted(pairs)
    task.write(tables.CANDIDATES, pairs)
    by_level = np.bincount(pairs["level"][pairs["counted"]], minlength=LEVELS)
    return {
        "pairs": len(pairs["id"]),
        "twins": int(twins.sum()),
        "counted_by_level": by_level.tolist(),
        "unwanted": unwanted,
        "spare": int(spare.sum()),
    }


def _final_levels(task: Task, corpus: Context, pairs: Columns, min_score: float) -> Ints:
    """With the margins, and by a forecast for the likelier pairs."""
    levels = pairs["level"] + LEVELS_PER_POINT * pairs["margin"]
    likely = promise.worth_a_forecast(levels, min_score)
    own = rows_of(pairs, likely)
    ids, positions = sentences_of(own)
    texts = task.shards.look_up(corpus.sentences, ids, ["text"])["text"].tolist()
    scores = forecasts(texts, positions, own["clues"])
    near = np.abs(scores - own["margin"] - min_score) <= NEAR_THE_MINIMUM
    scores[near] = after_conflicts(texts, positions[near], scores[near])
    levels[likely] = promise.forecast_levels(scores - own["margin"])
    final: Ints = np.minimum(levels, LEVELS - 1).astype(np.int16)
    return final


def sentences_of(pairs: Columns) -> tuple[Ints, Ints]:
    """The distinct sentence ids, and each pair as two positions among them."""
    ends = np.column_stack([pairs["first"], pairs["second"]])
    ids, positions = np.unique(ends, return_inverse=True)
    return ids, positions.reshape(-1, 2)


def _kinds_by_wording(
    task: Task, corpus: Context, pairs: Columns, one: Columns, two: Columns
) -> Ints:
    kind = np.full(len(pairs["id"]), PARAPHRASE, dtype=np.int8)
    if not len(kind):
        return kind
    close = rules.may_share_wording(one["signature"], two["signature"])
    if "paraphrase" in corpus.kinds:
        put_off = close & (pairs["level"] >= UNLIKELY)
        kind[put_off], close[put_off] = UNTOLD, False
    close |= one["skeleton"] == two["skeleton"]
    ids = np.concatenate([pairs["first"][close], pairs["second"][close]])
    texts = task.shards.look_up(corpus.sentences, ids, ["text"])["text"].reshape(2, -1)
    kind[close] = kinds_of(texts.T)
    return kind


def kinds_of(pairs: Iterable[Sequence[str]]) -> list[int]:
    return [KINDS.index(rules.pair_kind(*texts)) for texts in pairs]


def _counted(pairs: Columns) -> Flags:
    """A cluster of templates counts once, through its first pair whose words differ."""
    unlike = np.flatnonzero(pairs["unlike"])
    counted = np.zeros(len(pairs["id"]), dtype=bool)
    counted[unlike[run_starts(pairs["cluster"][unlike])]] = True
    return counted

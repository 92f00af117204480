"""Tables for a trainer, with the columns that sentence-transformers' losses read, in their order.

A run keeps only high scores. Lower ones come from the sketch's neighbours of each pair's first
sentence, inside its split, which the run's scorer scores here.
"""

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa

from parejas.arrays import Flags, Floats, Ints, groups_of, rank_in_run
from parejas.exporting.choosing import Choice
from parejas.ids import pair_ids
from parejas.mining.kinds import pair_kind
from parejas.stages.finished import ids_in
lazy from parejas.mining.tuned import faiss

POOL = 200_000  # sentences of a split to search, so that time grows with the anchors alone
NEIGHBOURS = 64
# The ranks that each round tries. The nearest neighbours often score too high.
ROUNDS = [(2, 5), (10, 20), (40, 63)]
ACROSS_THE_SCALE = (0, 1, 2, 4, 12, 63)
NEGATIVE = 2  # A negative scores under this, with the anchor and with the positive.
BANDS = 4


class Trainer:
    def __init__(self, choice: Choice, threads: int, say: Callable[[str], None]) -> None:
        self._choice, self._run, self._threads, self._say = choice, choice.run, threads, say
        self.borrowed: Ints = np.empty(0, dtype=np.uint64)  # the sentences from outside the pairs

    def positives(self) -> pa.Table:
        table = self._choice.pairs.select(["sentence1", "sentence2", "split"])
        return table.rename_columns(["anchor", "positive", "split"])

    def triplets(self) -> pa.Table:
        choice = self._choice
        near = self._neighbours()[0]
        negatives = np.zeros(len(near), dtype=np.uint64)
        for ranks in ROUNDS:
            rows: Ints = np.repeat(np.flatnonzero(negatives == 0), len(ranks))
            rows, ids, texts = self._usable(rows, near[rows, np.resize(ranks, len(rows))])
            sides = [zip(choice[f"sentence{n}"][rows], texts, strict=True) for n in (1, 2)]
            both = [pair for couple in zip(*sides, strict=True) for pair in couple]
            scores = self._scores(both).reshape(-1, 2)
            low = np.flatnonzero(scores.max(axis=1) < NEGATIVE)
            low = low[np.lexsort((-scores[low, 0], rows[low]))]
            hardest = low[rank_in_run(rows[low]) == 0]
            negatives[rows[hardest]] = ids[hardest]
        choice.keep(negatives != 0, f"no negative under {NEGATIVE} in its split")
        self.borrowed = negatives[negatives != 0]
        texts = self._run.texts(self.borrowed)
        return self.positives().add_column(2, "negative", pa.array(texts, pa.string()))

    def scored(self) -> pa.Table:
        """As many pairs in each band of the scale as in the fullest that the run gave, or fewer."""
        choice = self._choice
        near, far = self._neighbours()
        others = np.column_stack([near[:, ACROSS_THE_SCALE], far])
        rows: Ints = np.repeat(np.arange(len(others)), others.shape[1])
        rows, ids, texts = self._usable(rows, others.ravel())
        scores = self._scores(list(zip(choice["sentence1"][rows], texts, strict=True)))
        keys = pair_ids(ids_in(choice.pairs, "sentence1_id")[rows], ids)
        # At the run's own scores, only the pairs that it selected.
        new = _first(keys) & (scores < self._run.settings["min_score"])
        new &= ~np.isin(keys, ids_in(self._run.pairs, "pair_id"))

        own = np.arange(len(choice.pairs))
        rows, scores = np.append(own, rows[new]), np.append(choice["score"], scores[new])
        ids = np.append(ids_in(choice.pairs, "sentence2_id"), ids[new])
        lots = choice.lots(np.append(ids_in(choice.pairs, "pair_id"), keys[new]))
        bands = np.minimum(scores.astype(int), BANDS - 1)
        order = np.lexsort((lots, rows != np.arange(len(rows)), bands))
        ranks = rank_in_run(bands[order])
        order = order[np.argsort(ranks, kind="stable")]  # One of each band in turn.
        fullest = np.bincount(bands[own], minlength=1).max()
        kept = order[: choice.request.count or (ranks < fullest).sum()]
        kept = kept[np.argsort(lots[kept])]
        self.borrowed = ids[kept[kept >= len(own)]]
        return pa.table(
            {
                "sentence1": choice.pairs["sentence1"].take(rows[kept]),
                "sentence2": pa.array(self._run.texts(ids[kept]), pa.string()),
                "score": (scores[kept] / 4).round(5),
                "split": choice["split"][rows[kept]],
            }
        )

    def _neighbours(self) -> tuple[Ints, Ints]:
        """For each anchor, the ids of its nearest sentences in its split, and of two at random."""
        choice, known = self._choice, self._run.sentences
        splits = choice.splits.of(known["id"], known["document"]) if choice.splits else 0
        wanted = np.isin(known["source_id"], np.array(choice.sources, np.uint64)) | (
            not choice.sources
        )
        anchors, partners = (ids_in(choice.pairs, f"sentence{n}_id") for n in (1, 2))
        near = np.zeros((len(anchors), NEIGHBOURS), dtype=np.uint64)
        far = np.zeros((len(anchors), 2), dtype=np.uint64)
        for rows in groups_of(choice["split"]):
            pool = known["id"][wanted & (splits == choice["split"][rows[0]])]
            pool = pool[np.argsort(choice.lots(pool))[:POOL]]
            pool = np.union1d(pool, np.append(anchors[rows], partners[rows])[:POOL])
            count = min(NEIGHBOURS + 1, len(pool))
            found = faiss.knn(self._run.sketches(anchors[rows]), self._run.sketches(pool), count)[1]
            near[rows] = pool[found[:, np.minimum(np.arange(1, NEIGHBOURS + 1), count - 1)]]
            lots = choice.lots(anchors[rows])[:, None] >> np.array([0, 32], dtype=np.uint64)
            far[rows] = pool[lots % np.uint64(len(pool))]
        return near, far

    def _usable(self, rows: Ints, ids: Ints) -> tuple[Ints, Ints, list[str]]:
        """Without excluded sentences, and those that share the wording of their row's pair."""
        texts, choice = self._run.texts(ids), self._choice
        kept = [
            position
            for position, (text, *pair) in enumerate(
                zip(texts, choice["sentence1"][rows], choice["sentence2"][rows], strict=True)
            )
            if all(pair_kind(text, own) == "paraphrase" for own in pair)
            and not choice.excludes(text)
        ]
        return rows[kept], ids[kept], [texts[position] for position in kept]

    def _scores(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        if pairs:
            self._say(f"Scoring {len(pairs):,} more pairs")
        return self._run.scorer.scores_of(pairs, self._threads) if pairs else np.empty(0)


def _first(keys: Ints) -> Flags:
    first = np.zeros(len(keys), dtype=bool)
    first[np.unique(keys, return_index=True)[1]] = True
    return first

"""Finds pairs for a sample across the whole scale, where a run keeps only the top of it.

One half is found by the run's models. The other is found by shared words alone, so that a pair
which those models overlook can still be drawn.
"""

from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from parejas.arrays import Columns, Ints, rank_in_run, rows_of, stacked
from parejas.evaluation.cells import coded
from parejas.ids import lots_of, pair_ids
from parejas.mining.tuned import faiss
from parejas.similarity.words import folded_words, shipped_idf
from parejas.stages.finished import FinishedRun, ids_in

POOL = 200_000  # sentences to search, so that time does not grow with the run
SKETCH_RANKS = (1, 1, 1, 2, 8)  # From nearly the same to one topic.
COMMON = 300  # A word in more of the pool's sentences is not searched for.
BLOCK = 4000


def _in_turn(groups: Ints, lots: Ints) -> Ints:
    """Positions: one from each group in turn, and by lot."""
    order = np.lexsort((lots, groups))
    return order[np.lexsort((lots[order], rank_in_run(groups[order])))]


def _marks(columns: ArrayLike, starts: ArrayLike) -> csr_array:
    """Each row is true in the `columns` from its start to the next."""
    return csr_array((np.ones(np.shape(columns), dtype=bool), columns, starts))


class Pool:
    """Some of a run's sentences. A candidate is two positions among them."""

    def __init__(self, run: FinishedRun, seed: int) -> None:
        self._run, self._seed = run, seed
        known = run.sentences
        paired = np.concatenate([ids_in(run.pairs, f"sentence{n}_id") for n in (1, 2)])
        # Whole documents that have a partner come first: at random, few pairs would be close.
        linked = np.concatenate([ids_in(run.pairs, f"document{n}_id") for n in (1, 2)])
        best_pairs = np.argsort(self.lots(ids_in(run.pairs, "pair_id")))[: POOL // 8]
        paired = paired.reshape(2, -1)[:, best_pairs]
        later = ~np.isin(known["id"], paired), ~np.isin(known["document"], linked)
        order = np.lexsort((self.lots(known["document"]), later[1], later[0]))
        own = rows_of(known, np.sort(order[:POOL]))
        self.ids, self.documents, self.sources = own["id"], own["document"], own["source_id"]
        self.texts = run.texts(self.ids)
        self.families = run.family_of(self.ids)
        self._paired = np.searchsorted(self.ids, paired.T)
        self._paired_scores = run.pairs["score"].to_numpy()[best_pairs]

    def lots(self, ids: Ints) -> Ints:
        return lots_of(ids, self._seed)

    def by_model(self, anchors: int) -> Columns:
        """With the `score` of those that the run has scored."""
        chosen = self._evenly(anchors)
        sketches = self._run.sketches(self.ids)
        count = min(max(SKETCH_RANKS) + 1, len(sketches))
        near = faiss.knn(sketches[chosen], sketches, count)[1]
        ranks = np.minimum(np.resize(SKETCH_RANKS, len(chosen)), count - 1)
        neighbours = np.column_stack([chosen, near[np.arange(len(chosen)), ranks]])
        mined = self._found(self._paired, "run") | {"score": self._paired_scores}
        others = [self._found(neighbours, "sketch"), self._at_random(chosen[::2], 1)]
        return self._usable(stacked([mined, *others]))

    def by_words(self, count: int) -> Columns:
        """As many from each tenth of the cosine of the rarer words' TF-IDF."""
        anchors = count // 8
        vectors, chosen = self._tf_idf(), self._evenly(len(self.ids))
        by_word, parts = vectors.T.tocsr(), [self._at_random(chosen[:anchors], 2)]
        for start in range(0, len(chosen), BLOCK):
            cosines = (vectors[chosen[start : start + BLOCK]] @ by_word).tocoo()
            # Any sentence has a neighbour on its topic, and few have one that is much closer.
            close = cosines.data > (0.15 if start < anchors else 0.4)
            first, second = chosen[start + cosines.row[close]], cosines.col[close]
            found = self._found(np.column_stack([first, second]), "words")
            found = self._usable(found | {"cosine": cosines.data[close]})
            order = np.lexsort((-found["cosine"], found["pair"][:, 0]))
            parts.append(rows_of(found, order[rank_in_run(found["pair"][order, 0]) < 2]))
        found = self._usable(stacked(parts))
        return rows_of(
            found, _in_turn((found["cosine"] * 10).astype(int), self.lots(found["id"]))[:count]
        )

    def _evenly(self, count: int) -> Ints:
        return _in_turn(self.sources, self.lots(self.ids))[:count]

    def _at_random(self, chosen: Ints, salt: int) -> Columns:
        partners = np.random.default_rng([self._seed, salt]).permutation(chosen)
        return self._found(np.column_stack([chosen, partners]), "random")

    def _found(self, pairs: Ints, how: str) -> Columns:
        return {
            "pair": pairs,
            "id": pair_ids(*self.ids[pairs].T),
            "found_by": np.full(len(pairs), how, dtype="U6"),
            "score": np.full(len(pairs), np.nan),
            "cosine": np.zeros(len(pairs), dtype=np.float32),
        }

    def _usable(self, found: Columns) -> Columns:
        """Each once, and not from one document or one set of near-copies, unless it was mined."""
        first, second = found["pair"].T
        apart = self.families[first] != self.families[second]
        if not self._run.settings["same_document"]:
            apart &= self.documents[first] != self.documents[second]
        found = rows_of(found, apart | (found["found_by"] == "run"))
        return rows_of(found, np.unique(found["id"], return_index=True)[1])

    def _tf_idf(self) -> csr_array:
        """Rows of length one, less their common words, which would make the product dense."""
        # Texts repeat what stands between their spaces, so each of those is split into words once.
        chunks = pc.split_pattern(pa.array(self.texts, pa.large_string()), " ")
        distinct = chunks.flatten().dictionary_encode()
        inside = list(map(folded_words, distinct.dictionary.to_pylist()))
        names, codes = coded(chain.from_iterable(inside))
        vectors = _marks(distinct.indices, chunks.offsets) @ _marks(
            codes, np.cumsum([0, *map(len, inside)])
        )
        words, owners = vectors.indices, vectors.tocoo().row
        weights = np.array(list(map(shipped_idf().__getitem__, names)), dtype=np.float32)[words]
        weights /= np.sqrt(np.bincount(owners, weights**2))[owners]
        weights[np.bincount(words)[words] > COMMON] = 0
        vectors.data = weights
        vectors.eliminate_zeros()
        return vectors

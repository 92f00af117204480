"""`parejas sample`: pairs for people to label, balanced across the scale and across sources."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
import pyarrow as pa
from pydantic import Field

from parejas.arrays import Columns, Floats, Ints, rank_in_run, rows_of
from parejas.errors import InputError
from parejas.exporting.exclusion import Exclusion
from parejas.ids import as_hex
from parejas.labels.candidates import Pool
from parejas.mining.kinds import pair_kind
from parejas.settings import Checked
from parejas.similarity.scorer import Scorer, load_scorer
from parejas.stages.finished import FinishedRun
from parejas.store.run import RunFolder
from parejas.store.sampled import keep_sampled

BANDS = 5
MEASURES = ("model", "lexical")
# Candidates to score for each pair asked for. The lexical measure costs a thirtieth as much.
TRIES = {"model": 1.2, "lexical": 20}
FEWEST_TRIES = 200


class Request(Checked):
    count: int = Field(500, ge=1, le=20_000)
    seed: int = Field(0, ge=0, lt=2**63)
    exclude: list[str]


@dataclass(frozen=True)
class Sampled:
    items: pa.Table
    bands: dict[int, dict[str, int]]  # the items of each band, by the measure that chose them
    sources: dict[str, int]  # sentences


def sample_run(
    where: str | PathLike[str], request: Request, threads: int, say: Callable[[str], None]
) -> Sampled:
    folder, exclusion = RunFolder(where), Exclusion(request.exclude)
    with folder.reading() as manifest:
        run = FinishedRun(folder, manifest, say)
        if not run.manifest.files("sketches") or not len(run.sentences["id"]):
            raise InputError(f"{folder} has no sentence to sample.")
        pool, scorers = Pool(run, request.seed), [run.scorer, load_scorer("lexical")]
        tries = [max(FEWEST_TRIES, int(TRIES[name] * request.count)) for name in MEASURES]
        say("Finding and scoring pairs across the scale")
        found = [pool.by_model(tries[0]), _spread(pool, pool.by_words(tries[1] // 4), tries[1])]
        for own, scorer in zip(found, scorers, strict=True):
            due = np.isnan(own["score"])
            own["score"][due] = _scores(pool, own["pair"][due], scorer, threads)

        draw = _Draw(pool, exclusion)
        for band in reversed(range(BANDS)):  # The scarce ones choose their sentences first.
            quota = (request.count + band) // BANDS
            if (drawn := draw.fill(band, quota, found)) < quota:
                say(f"Band {band} has only {drawn:,} of its {quota:,} pairs: the run has no more.")
        if not draw.items:
            raise InputError(f"{folder} has no two sentences that can be paired.")
        sampled = _described(run, pool, draw.items, scorers, threads)
        keep_sampled(folder, pool.ids[[item["pair"] for item in draw.items]].ravel())
        return sampled


def _scores(pool: Pool, pairs: Ints, scorer: Scorer, threads: int) -> Floats:
    return scorer.scores_of(((pool.texts[a], pool.texts[b]) for a, b in pairs), threads)


def _spread(pool: Pool, found: Columns, count: int) -> Columns:
    """As many from each tenth of the cosine."""
    tenths = (found["cosine"] * 10).astype(int)
    order = np.lexsort((pool.lots(found["id"]), tenths))
    return rows_of(found, order[np.argsort(rank_in_run(tenths[order]), kind="stable")][:count])


class _Draw:
    def __init__(self, pool: Pool, exclusion: Exclusion) -> None:
        self._pool, self._exclusion = pool, exclusion
        self._sources = np.unique(pool.sources, return_inverse=True)[1]
        self._load = np.zeros(self._sources.max() + 1)
        self._families: set[int] = set()
        self.items: list[dict[str, Any]] = []

    def fill(self, band: int, quota: int, found: list[Columns]) -> int:
        """The measures take turns, and one goes on alone when the other has no more."""
        waiting = {name: self._queue(own, band) for name, own in zip(MEASURES, found, strict=True)}
        before = len(self.items)
        self._load /= 4  # Balance inside a band counts for more than making up for other bands.
        while waiting and len(self.items) - before < quota:
            name = list(waiting)[len(self.items) % len(waiting)]
            if item := self._take(waiting[name]):
                self.items.append(item | {"band": band, "chosen_by": name})
            else:
                del waiting[name]
        return len(self.items) - before

    def _queue(self, found: Columns, band: int) -> Columns:
        own = rows_of(found, np.floor(found["score"] + 0.5) == band)
        own = rows_of(own, np.argsort(self._pool.lots(own["id"])))
        texts = [[self._pool.texts[side] for side in pair] for pair in own["pair"]]
        kinds = np.array([pair_kind(*pair) for pair in texts], dtype=str)
        # A label on a copy tells little, so those are the last resort.
        handicap = 1e6 * np.select([kinds == "paraphrase", kinds == "copy"], [0, 2], 1)
        return own | {"kind": kinds, "handicap": handicap, "sources": self._sources[own["pair"]]}

    def _take(self, queue: Columns) -> dict[str, Any] | None:
        """The free pair whose sources have given least so far."""
        costs = self._load[queue["sources"]].sum(axis=1) + queue["handicap"]
        while len(costs) and np.isfinite(costs[row := costs.argmin()]):
            costs[row] = queue["handicap"][row] = np.inf
            pair = queue["pair"][row]
            families = self._pool.families[pair].tolist()
            excluded = (self._exclusion.covers(self._pool.texts[side]) for side in pair)
            if self._families.isdisjoint(families) and not any(excluded):
                self._families.update(families)
                np.add.at(self._load, queue["sources"][row], 1)
                return {name: column[row] for name, column in queue.items()}
        return None


def _described(
    run: FinishedRun, pool: Pool, items: list[dict[str, Any]], scorers: list[Scorer], threads: int
) -> Sampled:
    drawn = {name: np.array([item[name] for item in items]) for name in items[0]}
    drawn = rows_of(drawn, np.argsort(pool.lots(drawn["id"])))
    sides = dict(enumerate(drawn["pair"].T, 1))
    columns: dict[str, Any] = {"item": [f"s{own}" for own in as_hex(drawn["id"])]}
    columns |= {f"sentence{n}": [pool.texts[row] for row in rows] for n, rows in sides.items()}
    columns |= {name: drawn[name] for name in ("band", "chosen_by", "found_by", "kind")}
    for name, scorer in zip(MEASURES, scorers, strict=True):
        scores, due = drawn["score"].copy(), drawn["chosen_by"] != name
        scores[due] = _scores(pool, drawn["pair"][due], scorer, threads)
        columns[f"{name}_score"] = scores
    for n, rows in sides.items():
        documents = run.shards.rows(run.provenance.documents, pool.documents[rows], ["url"])
        columns[f"source{n}"] = [run.sources[source] for source in pool.sources[rows].tolist()]
        columns[f"url{n}"] = documents["url"]
    counts = Counter((item["band"], item["chosen_by"]) for item in items)
    bands = {band: {name: counts[band, name] for name in MEASURES} for band in range(BANDS)}
    sources = Counter(columns["source1"] + columns["source2"])
    return Sampled(pa.table(columns), bands, dict(sources.most_common()))

"""`parejas sample`: pairs for people to label, balanced across the scale and across sources."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from os import PathLike
from typing import Any

import numpy as np
import pyarrow as pa
from pydantic import Field

from parejas.arrays import Columns, Floats, Ints, rows_of
from parejas.errors import InputError
from parejas.exporting.exclusion import Exclusion
from parejas.ids import as_hex
from parejas.labels.candidates import Pool
from parejas.mining.kinds import pair_kind
from parejas.settings import Checked
from parejas.similarity.wording import Wording, shared_words
from parejas.stages.finished import FinishedRun
from parejas.store.run import RunFolder
from parejas.store.sampled import keep_sampled

BANDS = 5
MEASURES = ("model", "lexical")
TRIES = {"model": 1.0, "lexical": 30}  # candidates to measure for each pair asked for
FEWEST_TRIES = 200

Measure = Callable[[Iterable[tuple[str, str]]], Floats]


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
        pool = Pool(run, request.seed)
        measures: list[Measure] = [partial(run.scorer.scores_of, threads=threads), _overlaps]
        tries = [max(FEWEST_TRIES, int(TRIES[name] * request.count)) for name in MEASURES]
        say("Finding and scoring pairs across the scale")
        found = [pool.by_model(tries[0]), pool.by_words(tries[1])]
        for own, measure in zip(found, measures, strict=True):
            due = np.isnan(own["score"])
            own["score"][due] = measure(_texts(pool, own["pair"][due]))

        draw = _Draw(pool, exclusion)
        for band in reversed(range(BANDS)):  # The scarce ones choose their sentences first.
            quota = (request.count + band) // BANDS
            if (drawn := draw.fill(band, quota, found)) < quota:
                say(f"Band {band} has only {drawn:,} of its {quota:,} pairs: the run has no more.")
        if not draw.items:
            raise InputError(f"{folder} has no two sentences that can be paired.")
        sampled = _described(run, pool, draw.items, measures)
        keep_sampled(folder, pool.ids[[item["pair"] for item in draw.items]].ravel())
        return sampled


def _overlaps(pairs: Iterable[tuple[str, str]]) -> Floats:
    """The share of the longer sentence's words, by IDF, that the other has. Four fifths is a 4."""
    wording = cache(Wording.of)
    shares = [shared_words(wording(one), wording(two)) for one, two in pairs]
    return np.array([round(min(4, 5 * share), 3) for share in shares], dtype=float)


def _texts(pool: Pool, pairs: Ints) -> Iterator[tuple[str, str]]:
    return ((pool.texts[one], pool.texts[two]) for one, two in pairs)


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
        kinds = np.array([pair_kind(*pair) for pair in _texts(self._pool, own["pair"])], dtype=str)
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
    run: FinishedRun, pool: Pool, items: list[dict[str, Any]], measures: list[Measure]
) -> Sampled:
    drawn = {name: np.array([item[name] for item in items]) for name in items[0]}
    drawn = rows_of(drawn, np.argsort(pool.lots(drawn["id"])))
    sides = dict(enumerate(drawn["pair"].T, 1))
    columns: dict[str, Any] = {"item": [f"s{own}" for own in as_hex(drawn["id"])]}
    columns |= {f"sentence{n}": [pool.texts[row] for row in rows] for n, rows in sides.items()}
    columns |= {name: drawn[name] for name in ("band", "chosen_by", "found_by", "kind")}
    for name, measure in zip(MEASURES, measures, strict=True):
        scores, due = drawn["score"].copy(), drawn["chosen_by"] != name
        scores[due] = measure(_texts(pool, drawn["pair"][due]))
        columns[f"{name}_score"] = scores
    for n, rows in sides.items():
        documents = run.shards.rows(run.provenance.documents, pool.documents[rows], ["url"])
        columns[f"source{n}"] = [run.sources[source] for source in pool.sources[rows].tolist()]
        columns[f"url{n}"] = documents["url"]
    counts = Counter((item["band"], item["chosen_by"]) for item in items)
    bands = {band: {name: counts[band, name] for name in MEASURES} for band in range(BANDS)}
    sources = Counter(columns["source1"] + columns["source2"])
    return Sampled(pa.table(columns), bands, dict(sources.most_common()))

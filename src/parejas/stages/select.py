"""Select: of the pairs that reach the minimum score, those that are written."""

from dataclasses import dataclass

import numpy as np

from parejas.arrays import Columns, Flags, Ints, components, rows_of
from parejas.mining.kinds import PARAPHRASE
from parejas.mining.margins import believed, stock_margins
from parejas.mining.selection import first_of_each, within_cap
from parejas.stages.job import Job
from parejas.stages.provenance import Provenance
from parejas.stages.review import Reviewed
from parejas.stages.search import Candidates
from parejas.stages.task import Receipt, Task
from parejas.store import tables
from parejas.store.shards import Shards

DOUBTFUL = "doubtful: a low score for short sentences, distant dates or a stock phrase"


@dataclass(frozen=True)
class Selected:
    file: str  # best first
    families: str
    count: int
    dropped: dict[str, int]


def select(job: Job, provenance: Provenance, candidates: Candidates, final: Reviewed) -> Selected:
    twins = [file for segment in candidates.twins for file in segment.files]
    found = job.once(find_families, twins=twins, places=candidates.context.places)
    families = found["files"]["families"]
    chosen = job.once(
        select_pairs,
        hits=final.hits,
        families=families,
        provenance=vars(provenance),
        min_score=job.settings.min_score,
        cap=job.settings.pairs_per_sentence,
        keep_doubtful=job.settings.keep_doubtful,
    )
    return Selected(chosen["files"]["hits"], families, chosen["pairs"], chosen["dropped"])


def find_families(task: Task, twins: list[str], places: list[str]) -> Receipt:
    """A family is a sentence with its near-copies and the others of its template."""
    # File by file, since a template has many times more links than sentences.
    ids = family = np.empty(0, dtype=np.uint64)
    for own in map(task.shards.columns, twins):
        links = np.column_stack([own["first"], own["second"]])
        links = links[task.shards.holds([places], links.ravel()).reshape(-1, 2).all(axis=1)]
        links = np.vstack([np.column_stack([ids, family]), links])
        ids, ends = np.unique(links, return_inverse=True)
        family = ids[components(len(ids), ends.reshape(-1, 2))]
    task.write(tables.FAMILIES, {"id": ids, "family": family})
    return {}


def family_of(shards: Shards, families: str, ids: Ints) -> Ints:
    known = shards.columns(families)
    family, listed = ids.copy(), np.isin(ids, known["id"])
    family[listed] = known["family"][np.searchsorted(known["id"], ids[listed])]
    return family


def select_pairs(
    task: Task,
    hits: list[str],
    families: str,
    provenance: Receipt,
    min_score: float,
    cap: int,
    keep_doubtful: bool,
) -> Receipt:
    pairs = task.shards.joined(hits, tables.HITS)
    pairs = rows_of(pairs, np.lexsort((pairs["id"], -pairs["score"])))
    dropped = {}

    def keep(kept: Flags, reason: str) -> Columns:
        dropped[reason] = int((~kept).sum())
        return rows_of(pairs, kept)

    places, pairs["rows"] = Provenance(**provenance).places(task.shards, pairs)
    pairs = keep(pairs["rows"][:, 0] >= 0, "no two occurrences meet the restrictions")

    # A pair of another kind stands for itself, and never takes the place of a paraphrase.
    ends = np.column_stack([pairs["first"], pairs["second"]])
    real = pairs["now"][:, None] == PARAPHRASE
    pairs["units"] = np.where(real, family_of(task.shards, families, ends), ~ends)
    if not keep_doubtful:
        sources = places["source_id"][pairs["rows"]]
        stock = stock_margins(pairs["units"], real[:, 0] & (sources[:, 0] == sources[:, 1]))
        pairs = keep(believed(pairs["score"], pairs["margin"] + stock, min_score), DOUBTFUL)
    pairs = keep(first_of_each(pairs["units"]), "a better pair has near-copies of both sentences")
    pairs = keep(within_cap(pairs["units"], cap), f"a sentence is in {cap} better pairs")
    task.write(tables.HITS, pairs)
    return {"pairs": len(pairs["id"]), "dropped": dropped}

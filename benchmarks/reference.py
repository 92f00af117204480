"""What `--exhaustive` finds in a corpus, kept between benchmarks because it takes minutes.

python -m benchmarks.reference [CORPUS]
"""

import json
import sys
from pathlib import Path
from typing import Any

from xopen import xopen

from benchmarks.harness import ROOT, SPAIN, Run, mine_into, show
from parejas.arrays import rows_of
from parejas.mining.kinds import wording
from parejas.similarity.scorer import load_scorer
from parejas.stages.candidates import Context
from parejas.stages.finished import FinishedRun
from parejas.stages.select import select_pairs
from parejas.stages.task import Task, Workplace
from parejas.store import tables
from parejas.store.run import RunFolder

MIN_SCORE = 2.5
DAYS = ("2023-11-01", "2023-11-02")
Pair = dict[str, Any]


def reference_run(corpus: Path) -> Run:
    """Delete `runs/references` after a change that `stages.recipe.VERSIONS` does not show."""
    options = ["--exhaustive", "--min-score", MIN_SCORE, "--rebuild"]
    return mine_into(ROOT / "runs/references" / corpus.name, corpus, *options)


def reference_pairs(corpus: Path, min_score: float) -> list[Pair]:
    """What the reference would have written at a higher minimum, without scoring it all again."""
    folder = RunFolder(reference_run(corpus).folder)
    run = FinishedRun(folder, folder.manifest(), print)
    task, places = Task(Workplace(run.shards, load_scorer("fast"), 1)), run.manifest.files("places")
    hits = run.shards.joined(run.manifest.files("scores"), tables.SCORES)
    hits = rows_of(hits, hits["score"] >= min_score)
    # Only wanted kinds were scored, so there is no need to know the templates.
    context = Context(run.provenance.sentences, places, [], ["paraphrase"], False, False)
    sides = context.sides(run.shards, hits)
    hits["now"], hits["margin"], _ = context.judge(run.shards, hits["kind"], *sides)
    file, cap = run.shards.write(tables.HITS, hits), run.settings["pairs_per_sentence"]
    select_pairs(task, [file], run.file("families"), vars(run.provenance), min_score, cap, False)
    return run.provenance.pairs(run.shards, run.shards.columns(task.files["hits"])).to_pylist()


def units(pairs: list[Pair]) -> set[frozenset[str]]:
    """What recall counts: each two templates once."""
    return {
        frozenset(" ".join(wording(pair[f"sentence{side}"]).skeleton) for side in (1, 2))
        for pair in pairs
    }


def two_days() -> Path:
    """A quarter of `spain-2023`. An exhaustive run on all of it takes hours on two cores."""
    (path := ROOT / "runs" / "two-days.jsonl").parent.mkdir(exist_ok=True)
    if not path.exists():
        with xopen(SPAIN, "rb") as file:
            path.write_bytes(b"".join(own for own in file if json.loads(own).get("date") in DAYS))
    return path


def corpus_argument() -> Path:
    return Path(sys.argv[1]) if sys.argv[1:] else two_days()


if __name__ == "__main__":
    run = reference_run(corpus_argument())
    show("Exhaustive run", f"{sum(run.report['seconds'].values()):.0f} s")
    show("Peak memory of a worker, if it ran now", f"{run.peak_bytes / 1e9:.2f} GB")

"""What `--exhaustive` finds in a corpus, kept between benchmarks because it takes minutes.

python -m benchmarks.reference [CORPUS]
"""

import sys
from pathlib import Path
from typing import Any

from benchmarks.harness import ROOT, SPAIN, Run, mine_into, show
from parejas import __version__
from parejas.exporting.finished import FinishedRun
from parejas.mining.kinds import wording
from parejas.similarity.scorer import load_scorer
from parejas.stages.job import weights_digest
from parejas.stages.provenance import Provenance
from parejas.stages.select import select_pairs
from parejas.stages.task import Task, Workplace

MIN_SCORE = 2.5
Pair = dict[str, Any]


def reference_run(corpus: Path) -> Run:
    """Delete `runs/references` after a change to the splitter or to the scorer's code."""
    name = f"{corpus.name}-{__version__}-{weights_digest()}-{load_scorer('fast').digest}"
    return mine_into(
        ROOT / "runs/references" / name, corpus, "--exhaustive", "--min-score", MIN_SCORE
    )


def reference_pairs(corpus: Path, min_score: float) -> list[Pair]:
    """What the reference would have written at a higher minimum, without scoring it all again."""
    run = FinishedRun(reference_run(corpus).folder)
    stored, [catalogue] = run.files, run.files["catalogue"]
    provenance = Provenance(
        stored["documents"], catalogue, stored["sentences"], stored["occurrences"], {}
    )
    task = Task(Workplace(run.shards, load_scorer("fast"), 1, 1), "benchmark")
    cap = run.settings["pairs_per_sentence"]
    select_pairs(
        task, stored["scored"], *stored["families"], vars(provenance), min_score, cap, False
    )
    return provenance.pairs(run.shards, run.shards.columns(task.files["selected"])).to_pylist()


def units(pairs: list[Pair]) -> set[frozenset[str]]:
    """What recall counts: each two templates once."""
    return {
        frozenset(" ".join(wording(pair[f"sentence{side}"]).skeleton) for side in (1, 2))
        for pair in pairs
    }


def corpus_argument() -> Path:
    return Path(sys.argv[1]) if sys.argv[1:] else SPAIN


if __name__ == "__main__":
    run = reference_run(corpus_argument())
    show("Exhaustive run", f"{sum(run.report['seconds'].values()):.0f} s")
    show("Peak memory of a worker, if it ran now", f"{run.peak_bytes / 1e9:.2f} GB")

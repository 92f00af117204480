"""What `--exhaustive` finds in a corpus, kept between benchmarks because it takes minutes.

python -m benchmarks.reference [CORPUS]
"""

import sys
from pathlib import Path
from typing import Any

from benchmarks.harness import ROOT, SPAIN, Run, mine_into, show
from parejas import __version__
from parejas.mining.kinds import skeleton
from parejas.similarity.scorer import load_scorer
from parejas.stages.job import weights_digest

MIN_SCORE = 2.5


def reference_run(corpus: Path) -> Run:
    """Delete `runs/references` after a change to the splitter or to the scorer's code."""
    name = f"{corpus.name}-{__version__}-{weights_digest()}-{load_scorer('fast').digest}"
    return mine_into(
        ROOT / "runs/references" / name, corpus, "--exhaustive", "--min-score", MIN_SCORE
    )


def units(pairs: list[dict[str, Any]], min_score: float) -> set[frozenset[str]]:
    """What recall counts: no copies, and each cluster of templates once."""
    return {
        frozenset((skeleton(pair["sentence1"]), skeleton(pair["sentence2"])))
        for pair in pairs
        if pair["score"] >= min_score and pair["kind"] != "copy"
    }


def corpus_argument() -> Path:
    return Path(sys.argv[1]) if sys.argv[1:] else SPAIN


if __name__ == "__main__":
    run = reference_run(corpus_argument())
    show("Exhaustive run", f"{sum(run.report['seconds'].values()):.0f} s")
    show("Peak memory of a worker, if it ran now", f"{run.peak_bytes / 1e9:.2f} GB")

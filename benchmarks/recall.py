"""Recall of the pairs that `--exhaustive` finds.

python -m benchmarks.recall [CORPUS]
"""

from pathlib import Path

from benchmarks.harness import mined, show
from benchmarks.reference import corpus_argument, reference_pairs, units


def main(corpus: Path) -> None:
    reference = reference_pairs(corpus, 3)
    with mined(corpus) as run:
        pairs = run.pairs
    wanted = units(reference)
    found = wanted & units(pairs)
    show(
        "Recall, each two templates once",
        f"{len(found) / len(wanted):.3f} of {len(wanted)}",
    )
    scores = {pair["pair_id"]: pair["score"] for pair in pairs}
    both = [pair for pair in reference if pair["pair_id"] in scores]
    show("Recall of every pair", f"{len(both) / len(reference):.3f} of {len(reference)}")
    gap = max(abs(pair["score"] - scores[pair["pair_id"]]) for pair in both)
    show("Largest difference of a score between the two runs", f"{gap:.3f}")


if __name__ == "__main__":
    main(corpus_argument())

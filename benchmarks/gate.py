"""The report's estimate of the gate's recall, beside the measured one.

    python -m benchmarks.gate [CORPUS]

Measured recall is over the reference's pairs that were candidates, and the run's own pairs.
"""

from benchmarks.harness import mined_with, show
from benchmarks.reference import corpus_argument, reference_pairs, units
from parejas.store import tables

SETTINGS = [("--recall", 0.7), ("--recall", 0.85), ("--recall", 0.95), ("--min-score", 2.5)]


def main() -> None:
    corpus = corpus_argument()
    for option, value in SETTINGS:
        with mined_with(tables.CANDIDATES, corpus, option, value) as (run, candidates):
            report, found = run.report, units(run.pairs)
        min_score, estimate = report["settings"]["min_score"], report["recall"]["estimate"]
        reference = reference_pairs(corpus, min_score)
        offered = [
            pair
            for pair in reference
            if (int(pair["sentence1_id"], 16), int(pair["sentence2_id"], 16)) in candidates
        ]
        measured = len(found) / len(found | units(offered))
        everything = units(reference)
        show(
            f"{option} {value}: estimate, measured, recall of the whole run",
            f"{estimate:.3f}  {measured:.3f}  {len(found & everything) / len(everything):.3f}",
        )


if __name__ == "__main__":
    main()

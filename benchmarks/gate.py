"""The report's estimate of the gate's recall, beside the measured one.

    python -m benchmarks.gate [CORPUS]

Measured recall is over the reference's pairs that were candidates, and the run's own pairs.
"""

import tempfile
from pathlib import Path

from benchmarks.harness import mine_into, show
from benchmarks.reference import corpus_argument, reference_pairs, units
from parejas.store import tables
from parejas.store.run import STATE
from parejas.store.shards import Shards
from parejas.store.storage import Folder

SETTINGS = [("--recall", 0.7), ("--recall", 0.85), ("--recall", 0.95), ("--min-score", 2.5)]


def main() -> None:
    corpus = corpus_argument()
    for option, value in SETTINGS:
        with tempfile.TemporaryDirectory() as folder:
            # While a reader holds this lock, a run keeps its working files.
            (state := Path(folder, STATE)).mkdir()
            with Folder(state).locked("reading", wait=True):
                run = mine_into(Path(folder), corpus, option, value)
            min_score, estimate = (
                run.report["settings"]["min_score"],
                run.report["recall"]["estimate"],
            )
            found = units(run.pairs)
            files = [name for name in Folder(state).listing() if "shards/candidates/" in name]
            pairs = Shards(Folder(state)).joined(files, tables.CANDIDATES)
            sides = (pairs[side].tolist() for side in ("first", "second"))
            candidates = set(zip(*sides, strict=True))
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

"""How far a pair's score moves between runs, batches and commands.

python -m benchmarks.stability
"""

import tempfile
from pathlib import Path

import numpy as np

import parejas
from benchmarks.harness import DATA, mined, scores_of, show, write_pairs


def main() -> None:
    """One corpus with one worker, and inside a larger one, so in more shards, with all workers."""
    small, other = DATA / "news" / "spain-2024.jsonl.gz", DATA / "news" / "chile-2023.jsonl.gz"
    with mined(small, "--workers", 1) as alone, mined(small, other) as joined:
        pairs, again = alone.pairs, {pair["pair_id"]: pair["score"] for pair in joined.pairs}
    texts = [(pair["sentence2"], pair["sentence1"]) for pair in pairs]
    with tempfile.TemporaryDirectory() as folder:
        file = write_pairs(Path(folder, "pairs.txt"), texts)
        others = {
            "other shards and workers": [again.get(pair["pair_id"], np.nan) for pair in pairs],
            "parejas score, sides swapped": scores_of(file),
            "one pair at a time": [parejas.score([pair])[0].score for pair in texts],
        }
    for name, scores in others.items():
        gap = np.nanmax(np.abs(np.subtract(scores, [pair["score"] for pair in pairs])))
        show(f"Largest change among {len(pairs)} mined scores: {name}", f"{gap:.3f}")


if __name__ == "__main__":
    main()

"""The scorer's accuracy on SemEval-2014, which is for reporting only, and its stability.

python -m benchmarks.scorer
"""

import tempfile
from pathlib import Path

import numpy as np

import parejas
from benchmarks.harness import DATA, mined, scores_of, show


def accuracy() -> None:
    pearsons, sizes = [], []
    for name in ("news", "wikipedia"):
        gold = np.loadtxt(DATA / "sts" / "2014" / f"STS.gs.{name}.txt")
        scores = scores_of(DATA / "sts" / "2014" / f"STS.input.{name}.txt")
        pearsons.append(np.corrcoef(gold, scores)[0, 1])
        sizes.append(len(gold))
        show(f"SemEval-2014 {name}, Pearson", f"{pearsons[-1]:.3f}")
    show("Size-weighted", f"{np.average(pearsons, weights=sizes):.3f}")


def stability() -> None:
    """One corpus with one worker, and inside a larger one, so in more shards, with all workers."""
    small, other = DATA / "news" / "spain-2024.jsonl.gz", DATA / "news" / "chile-2023.jsonl.gz"
    with mined(small, "--workers", 1) as alone, mined(small, other) as joined:
        pairs, again = alone.pairs, {pair["pair_id"]: pair["score"] for pair in joined.pairs}
    texts = [(pair["sentence2"], pair["sentence1"]) for pair in pairs]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "pairs.txt")
        file.write_text("".join(f"{a}\t{b}\n" for a, b in texts), "utf-8")
        others = {
            "other shards and workers": [again.get(pair["pair_id"], np.nan) for pair in pairs],
            "parejas score, sides swapped": scores_of(file),
            "one pair at a time": [parejas.score([pair])[0].score for pair in texts],
        }
    for name, scores in others.items():
        gap = np.nanmax(np.abs(np.subtract(scores, [pair["score"] for pair in pairs])))
        show(f"Largest change among {len(pairs)} mined scores: {name}", f"{gap:.3f}")


if __name__ == "__main__":
    accuracy()
    stability()

"""Draws default pairs for a reader to label, without their kinds or scores.

python -m benchmarks.precision FOLDER

It leaves a run and a list of numbered pairs in FOLDER for each group of corpora.
"""

import random
import sys
from pathlib import Path

from benchmarks.harness import DATA, SPAIN, mine_into, show, some_wikipedia

SPAIN_2024 = DATA / "news/spain-2024.jsonl.gz"
OTHER_NEWS = sorted(set(DATA.glob("news/*.jsonl.gz")) - {SPAIN})


def main() -> None:
    Path(sys.argv[1]).mkdir(exist_ok=True)
    groups = {
        "spain-2023": [SPAIN],
        "other-news": OTHER_NEWS,
        "wikipedia-with-news": [some_wikipedia(Path(sys.argv[1])), SPAIN_2024],
    }
    for name, corpora in groups.items():
        run = mine_into(Path(sys.argv[1], name), *corpora)
        pairs, documents = run.pairs, run.report["documents"]["kept"]
        drawn = random.Random(1).sample(pairs, min(100, len(pairs)))
        lines = (f"{n}\t{p['sentence1']}\t{p['sentence2']}\n" for n, p in enumerate(drawn, 1))
        Path(sys.argv[1], f"{name}.tsv").write_text("".join(lines), "utf-8")
        figure = f"{1000 * len(pairs) / documents:.0f} for 1,000 articles"
        show(f"{name}: {len(pairs)} pairs in {run.seconds:.0f} s", figure)


if __name__ == "__main__":
    main()

"""Times the commands for labelled datasets: python -m benchmarks.labels [RUN]

With a run, it also writes substitutions.txt: 100 rows of `lexical mine`, for a blind reader.
"""

import random
import sys
import tempfile
from pathlib import Path

import pyarrow.parquet as pq

from benchmarks.harness import DATA, PAREJAS, measure, show, write_pairs
from parejas.similarity.models import DEFAULT_MODEL
from training.lexical_data import pavlick

# What a researcher would write with the libraries that we use ourselves.
VOTES_PEER = """import sys, pandas as pd
from crowdkit.aggregation import MajorityVote
from crowdkit.metrics.data import alpha_krippendorff
from statsmodels.stats.inter_rater import fleiss_kappa
votes = pd.read_csv(sys.argv[1], sep="\\t").rename(columns={"item": "task"})
MajorityVote().fit_predict(votes), alpha_krippendorff(votes)
fleiss_kappa(pd.crosstab(votes.task, votes.label))"""
# Only the embeddings, with no classifier on them.
PHRASES_PEER = f"""import sys
from sentence_transformers import SentenceTransformer
phrases = {{phrase for line in open(sys.argv[1]) for phrase in line.rstrip().split("\\t")}}
SentenceTransformer("{DEFAULT_MODEL}").encode(list(phrases), batch_size=128)"""


def compare(what: str, ours: list[object], peer: str, file: Path) -> None:
    seconds, memory, _ = measure(PAREJAS, *ours, file)
    other = measure(sys.executable, "-c", peer, file)[0]
    show(
        what,
        f"{seconds:.1f} s, {memory / 1e6:.0f} MB: {other / seconds:.1f} times the peer's speed",
    )


def main(folder: Path) -> None:
    header, *lines = (DATA / "crowd" / "rte-votes.tsv").read_text().splitlines(keepends=True)
    for copies in (1, 10, 100):
        text = header + "".join(f"{n}-{line}" for n in range(copies) for line in lines)
        (file := folder / "votes.tsv").write_text(text)
        compare(
            f"aggregate, {copies * len(lines):,} votes", ["labels", "aggregate"], VOTES_PEER, file
        )
    for count in (10, 20_000):
        file = write_pairs(folder / "pairs.tsv", (pair[:2] for pair in pavlick()[0][:count]))
        compare(f"classify, {count:,} pairs", ["lexical", "classify"], PHRASES_PEER, file)
    for run in sys.argv[1:]:
        for name in (["sample"], ["lexical", "mine"]):
            seconds, memory, _ = measure(
                PAREJAS, *name, run, "--out", out := folder / f"{name[0]}.parquet"
            )
            rows = pq.read_table(out).to_pylist()
            show(" ".join(name), f"{len(rows):,} rows, {seconds:.0f} s, {memory / 1e6:.0f} MB")
        drawn = enumerate(random.Random(0).sample(rows, min(100, len(rows))), 1)
        form = "{}. {phrase1} / {phrase2}\n   {example1}\n   {example2}\n"
        Path("substitutions.txt").write_text(
            "".join(form.format(n, **row) for n, row in drawn), "utf-8"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

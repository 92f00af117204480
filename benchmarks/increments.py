"""Runs that grow, on real news.

python -m benchmarks.increments ten [RUN]   ten increments against one run, which RUN may hold
python -m benchmarks.increments nights      60 small nights, with edited articles and split exports
"""

import random
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

import parejas
from benchmarks import corpus
from benchmarks.harness import SPAIN, show
from parejas.cluster.local import local_cluster, worker_layout
from parejas.flows.server import prefect_server

NIGHTS, ARTICLES, EDITED = 60, 12, 2


@contextmanager
def miner() -> Iterator[Any]:
    """One server and one cluster for all the runs, as a team would have."""
    with prefect_server(), local_cluster(*worker_layout(None)) as cluster:
        yield partial(parejas.mine, client=cluster.client, progress=False)


def ids(run: Path) -> list[str]:
    return pq.read_table(run / "pairs")["pair_id"].to_pylist()


def ten(folder: Path) -> None:
    news, whole = corpus.real_news(), Path(sys.argv[2]) if sys.argv[2:] else folder / "whole"
    with miner() as mine:
        mine(SPAIN, whole)
        for n in range(10):
            corpus.write(
                folder / f"news/{n}.jsonl", news[n * len(news) // 10 : (n + 1) * len(news) // 10]
            )
            report = mine(folder / "news", folder / "run")
            figures = f"{sum(report.seconds.values()):.0f} s, {report.pairs.kept} pairs"
            show(f"Increment {n}", " ".join([figures, *report.increment.notes]))
    one, grown = set(ids(whole)), ids(folder / "run")
    both = len(one.intersection(grown))
    show(
        "Pairs: one run, ten increments, both, twice",
        f"{len(one)}, {len(grown)}, {both}, {len(grown) - len(set(grown))}",
    )
    show(
        "Shared: of one run's, of all", f"{both / len(one):.3f}, {both / len(one.union(grown)):.3f}"
    )


def edited(record: corpus.Record, night: int) -> corpus.Record:
    """It loses its last line and gains a note, and one word changes."""
    text = record["text"].rpartition("\n")[0] or record["text"]
    note = f"Esta noticia se ha corregido por última vez en la noche número {night}."
    return record | {"text": f"{text.replace(' este ', ' ese ', 1)}\n{note}"}


def nights(folder: Path) -> None:
    chance = random.Random(0)
    news = [
        record for record in corpus.real_news() if record["date"] in ("2023-11-01", "2023-11-02")
    ]
    chance.shuffle(news)
    seconds, files, refreshed = [], [], []
    seen: dict[str, set[str]] = {"train": set(), "dev": set(), "test": set()}
    held: set[str] = set()
    run = folder / "run"
    with miner() as mine:
        for night in range(NIGHTS):
            changed = chance.sample(range(night * ARTICLES), EDITED) if night else []
            for n in changed:
                news[n] = edited(news[n], night)
            today = [*news[night * ARTICLES :][:ARTICLES], *(news[n] for n in changed)]
            corpus.write(folder / f"news/{night:02}.jsonl", today)
            start = time.perf_counter()
            report = mine(folder / "news", run)
            out = folder / f"exports/{night}"
            parejas.export(run, out, format="parquet", splits=True, since=night - 1)
            seconds.append(time.perf_counter() - start)
            refreshed += [night] * bool(report.increment.notes)
            files.append(sum(file.is_file() for file in run.rglob("*")))
            held -= set(pq.read_table(out / "withdrawn.parquet")["pair_id"].to_pylist())
            for split, texts in seen.items():
                for row in pq.read_table(out / f"{split}.parquet").to_pylist():
                    texts.update((row["sentence1"], row["sentence2"]))
                    held.add(row["pair_id"])
    for start in range(0, NIGHTS, 10):
        own = slice(start, start + 10)
        figures = (
            f"{statistics.median(seconds[own]):.1f} s, {max(seconds[own]):.1f} s, {max(files[own])}"
        )
        show(f"Nights {start + 1} to {start + 10}: median, slowest, most files", figures)
    show("Nights with a refresh", str(refreshed))
    show("Sentences exported to train, dev and test", str([len(own) for own in seen.values()]))
    show(
        "Test or dev sentences that reached train",
        str(len(seen["train"] & (seen["test"] | seen["dev"]))),
    )
    final = parejas.export(run, folder / "all", format="parquet", splits=True)
    wanted = {id for file in final.files for id in pq.read_table(file)["pair_id"].to_pylist()}
    show(
        "The nightly exports add up to a whole one",
        f"{held == wanted}: {len(wanted)} of {report.pairs.kept} pairs",
    )


if __name__ == "__main__":
    if sys.argv[1:2] not in (["ten"], ["nights"]):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        (ten if sys.argv[1] == "ten" else nights)(Path(scratch))

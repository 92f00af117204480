"""How time, memory and disk grow, on generated news.

python -m benchmarks.scale pipeline [WEEKS...]   whole runs; a week is 100,000 sentences
python -m benchmarks.scale search [WEEKS...]     up to the candidates, and the search's recall
python -m benchmarks.scale increment [WEEKS]     1% more documents
python -m benchmarks.scale workers               one core against two
"""

import os
import sys
import tempfile
from pathlib import Path

import faiss
import numpy as np

from benchmarks import corpus
from benchmarks.harness import PAREJAS, Run, measure, mine_into, peak_memory, show
from parejas.arrays import unit_rows
from parejas.cluster.local import local_cluster, worker_layout
from parejas.ids import pair_ids
from parejas.progress import Progress
from parejas.settings import Settings
from parejas.similarity.scorer import load_scorer
from parejas.stages import search as searching
from parejas.stages.deduplicate import deduplicate
from parejas.stages.index import index
from parejas.stages.inputs import checked_inputs
from parejas.stages.job import Job, Order
from parejas.stages.read import read
from parejas.stages.sketch import sketch
from parejas.stages.split import split
from parejas.stages.task import Workplace
from parejas.stages.tasks import Tasks
from parejas.store.manifest import Manifest
from parejas.store.run import RunFolder
from parejas.store.shards import Shards
from parejas.store.storage import Folder

UNSHARDED = ("check", "load the model", "start Prefect and Dask")
QUERIES = 3000
CLOSE = (0.5, 0.6, 0.7)


def show_stages(seconds: dict[str, float]) -> None:
    print("   ", ", ".join(f"{name} {own:.0f}" for name, own in seconds.items() if own >= 0.5))


def describe(run: Run) -> None:
    sentences, folder = run.report["sentences"]["kept"], RunFolder(run.folder)
    memory = f"driver {run.driver_bytes / 1e9:.2f} GB, worker {run.peak_bytes / 1e9:.2f} GB"
    show(f"{sentences:,} sentences, {len(run.pairs):,} pairs", f"{run.seconds:.0f} s, {memory}")
    show_stages(run.report["seconds"])
    listing, stored = folder.state.listing(), folder.manifest().files("documents", "sentences")
    text = sum(len(folder.shards.table(file)["text"].buffers()[2]) for file in stored)
    text += sum(own.size for name, own in listing.items() if "spares/shards/documents" in name)
    size = sum(own.size for own in listing.values())
    show(
        "    Bytes for a sentence: text, all else",
        f"{text / sentences:.0f}, {(size - text) / sentences:.0f}",
    )


def pipeline(folder: Path, sizes: list[int]) -> None:
    for weeks in sizes or [1, 10]:
        describe(mine_into(folder / f"run{weeks}", corpus.weeks(folder / str(weeks), weeks)))


def increment(folder: Path, sizes: list[int]) -> None:
    [weeks] = sizes or [5]
    news, run = corpus.weeks(folder / "news", weeks), folder / "run"
    # The last articles are held back, so that the new ones have old partners.
    last = list(corpus.week(weeks - 1))
    held = len(last) * weeks // 100
    corpus.write(news / f"{weeks - 1:03}.jsonl", last[:-held])
    describe(full := mine_into(run, news))
    idle = mine_into(run, news).seconds
    corpus.write(news / "more.jsonl", last[-held:])
    describe(more := mine_into(run, news))
    show("Nothing new", f"{idle:.1f} s")
    show(
        "1% more, beyond that, against the full run", f"{(more.seconds - idle) / full.seconds:.3f}"
    )


def workers(folder: Path, sizes: list[int]) -> None:
    news, cores, seconds = corpus.weeks(folder / "news", 1), sorted(os.sched_getaffinity(0)), []
    for count in (1, 2):
        run, pinned = folder / f"run{count}", ",".join(map(str, cores[:count]))
        done = Run(run, *measure("taskset", "-c", pinned, PAREJAS, "mine", news, "--out", run))
        assert done.report["settings"]["workers"] == count
        seconds.append(
            sum(s for name, s in done.report["seconds"].items() if name not in UNSHARDED)
        )
        describe(done)
    show("Two one-core workers against one", f"{seconds[0] / seconds[1]:.2f}")
    one, two = (Run(folder / f"run{count}", 0, 0, 0).pairs for count in (1, 2))
    show("The same pairs", str(one == two))


def search(folder: Path, sizes: list[int]) -> None:
    for weeks in sizes or [5, 50]:
        news, settings = corpus.weeks(folder / str(weeks), weeks), Settings()
        shards, progress = Shards(Folder(folder / f"run{weeks}")), Progress(True)
        order = Order(Manifest(), settings, checked_inputs([str(news)], [], settings, print))
        count, threads = worker_layout(None)
        with local_cluster(count, threads) as cluster, peak_memory(os.getpid()) as peaks:
            scorer = load_scorer("lexical")
            job = Job(Tasks(Workplace(shards, scorer, count), cluster.run, progress), order, scorer)
            with progress.stage("read and split"):
                pieces = split(job, documents := read(job))
            with progress.stage("drop duplicates"):
                sentences = deduplicate(job, documents, pieces)
            with progress.stage("sketch"):
                sketched = sketch(job, sentences)
            with progress.stage("index"):
                cells = index(job, sentences, sketched)
            with progress.stage("find neighbours"):
                candidates = searching.find_neighbours(job, sentences, sketched, cells)
        seconds = sum(progress.seconds.values()) - progress.seconds["read and split"]
        memory = f"driver {peaks.driver / 1e9:.2f} GB, worker {peaks.largest / 1e9:.2f} GB"
        show(
            f"{sentences.count:,} sentences: shuffle, sketch and search",
            f"{seconds:.0f} s, {memory}",
        )
        show_stages(progress.seconds)
        listing = shards.storage.listing()
        disk = sum(own.size for own in listing.values()) / sentences.count
        show(
            "    Cells, candidates and working bytes for a sentence",
            f"{cells.cells:,}, {candidates.count / sentences.count:.1f}, {disk:.0f}",
        )
        found = [name for name in listing if name.startswith("shards/neighbours/")]
        recall(shards, cells.files, sentences.places.files, found)


def recall(shards: Shards, sketches: list[str], places: list[str], found: list[str]) -> None:
    """Whether a sampled sentence is paired with its nearest in another document."""

    def counted(file: str) -> tuple[np.ndarray, np.ndarray]:
        own = shards.columns(file, ["id", "vector"])
        live = shards.holds([places], own["id"])
        return own["id"][live], own["vector"][live]

    ids = np.concatenate([shards.columns(file, ["id"])["id"] for file in places])
    asked = np.sort(ids)[:QUERIES]
    parts = [
        (own[np.isin(own, asked)], rows[np.isin(own, asked)])
        for own, rows in map(counted, sketches)
    ]
    asked = np.concatenate([own for own, _ in parts])
    queries = unit_rows(np.concatenate([rows for own, rows in parts if len(own)]))
    heap = faiss.ResultHeap(len(asked), 8, keep_max=True)
    for own, rows in map(counted, sketches):
        cosines, near = faiss.knn(queries, unit_rows(rows), 8, faiss.METRIC_INNER_PRODUCT)
        heap.add_result(cosines, own[near].view(np.int64))
    heap.finalize()
    near = heap.I.view(np.uint64)
    own, theirs = (
        shards.look_up([places], i.ravel(), ["document"])["document"] for i in (asked, near)
    )
    allowed = ((theirs.reshape(near.shape) != own[:, None]) | (own[:, None] == 0)) & (
        near != asked[:, None]
    )
    first = np.arange(len(asked)), allowed.argmax(axis=1)
    wanted, cosines = pair_ids(asked, near[first]), np.where(allowed[first], heap.D[first], 0)
    met = np.zeros(len(asked), dtype=bool)
    for pairs in map(shards.columns, found):
        met |= np.isin(wanted, pair_ids(pairs["first"], pairs["second"]))
    for bar in CLOSE:
        close = cosines >= bar
        show(
            f"    Recall of a nearest neighbour at {bar} or more",
            f"{met[close].mean():.3f} of {close.sum()}",
        )


if __name__ == "__main__":
    trials = {trial.__name__: trial for trial in (pipeline, search, increment, workers)}
    if sys.argv[1:2] not in ([name] for name in trials):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        trials[sys.argv[1]](Path(scratch), list(map(int, sys.argv[2:])))

"""The whole `mine` command against two peers, which get its distinct sentences ready-made.

    python -m benchmarks.speed [CORPUS]

A peer's encoding is timed on a sample and scaled, without its start-up. Its search is timed at full
size. Ours runs before and after the tuned peer, because a shared machine's speed drifts.
"""

import multiprocessing
import random
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import numpy as np
from dask.system import CPU_COUNT

from benchmarks.harness import mined, show
from benchmarks.reading import reading
from benchmarks.reference import corpus_argument
from parejas.arrays import Floats, unit_rows
from parejas.similarity.encoder import load_encoder
from parejas.similarity.models import DEFAULT_MODEL, ensure_export

SAMPLE = 5000
WARM_UP = 1000


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def in_processes(function: Callable[..., Any], *columns: list[Any]) -> list[Any]:
    """Each call in a new process, since PyTorch's OpenMP and that of FAISS slow each other."""
    with ProcessPoolExecutor(len(columns[0]), multiprocessing.get_context("spawn")) as pool:
        return list(pool.map(function, *columns))


def full_size(vectors: Floats, count: int) -> Floats:
    noise = np.random.default_rng(0).normal(0, 0.03, (count, vectors.shape[1]))
    return unit_rows(np.resize(vectors, noise.shape) + noise)


def int8_encoding(warm_up: list[str], sample: list[str]) -> tuple[float, Floats]:
    encoder = load_encoder(ensure_export(DEFAULT_MODEL), threads=1)
    encoder.vectors(warm_up)
    return timed(lambda: encoder.vectors(sample))


def faiss_search(vectors: Floats) -> float:
    import faiss

    return timed(lambda: faiss.knn(vectors, vectors, 11, faiss.METRIC_INNER_PRODUCT))[0]


def numpy_search(vectors: Floats) -> float:
    """Exact too: the best 11 lie in the 11 strides with the highest maxima."""
    padded = np.pad(vectors, ((0, -len(vectors) % 64), (0, 0)))

    def nearest(queries: Floats) -> Floats:
        cosines = (queries @ padded.T).reshape(len(queries), 64, -1)
        strides = np.argpartition(cosines.max(1), -11)[:, None, -11:]
        best = np.take_along_axis(cosines, strides, 2).reshape(len(queries), -1)
        return np.argpartition(best, -11)[:, -11:]

    return timed(lambda: list(map(nearest, np.array_split(vectors, len(vectors) // 512))))[0]


def as_shipped(sample: list[str], count: int) -> tuple[float, float]:
    """The two halves of `paraphrase_mining`, with its defaults."""
    import torch
    from sentence_transformers import SentenceTransformer, util

    model = SentenceTransformer(DEFAULT_MODEL, device="cpu")
    encoding, vectors = timed(lambda: model.encode(sample))
    embeddings = torch.from_numpy(full_size(vectors, count))
    return encoding, timed(lambda: util.paraphrase_mining_embeddings(embeddings))[0]


def main() -> None:
    corpus = corpus_argument()
    ensure_export(DEFAULT_MODEL)
    with mined(corpus) as before:
        sentences = before.sentences()
        reading("Reading and cleaning", before)
    count = len(sentences)
    drawn = random.Random(0).sample(sentences, min(count, SAMPLE + WARM_UP))
    warm_up, sample = drawn[:WARM_UP], drawn[WARM_UP:]
    scale = count / len(sample)

    # One single-threaded process for each core is the encoder's fastest arrangement.
    shares = [sample[core::CPU_COUNT] for core in range(CPU_COUNT)]
    results = in_processes(int8_encoding, [warm_up] * CPU_COUNT, shares)
    encoding = scale * np.mean([seconds for seconds, _ in results])
    vectors = full_size(np.concatenate([vectors for _, vectors in results]), count)
    search = min(in_processes(method, [vectors])[0] for method in (faiss_search, numpy_search))
    with mined(corpus) as after:
        ours = (before.seconds + after.seconds) / 2
    show(f"parejas mine, {count:,} sentences", f"{before.seconds:.1f} s, {after.seconds:.1f} s")
    show("Peak memory of a worker", f"{max(before.peak_bytes, after.peak_bytes) / 1e9:.2f} GB")

    def compare(name: str, encoding: float, search: float) -> None:
        ratio = (encoding + search) / ours
        show(f"{name}: {encoding:.0f} s encoding (scaled) + {search:.0f} s search", f"{ratio:.1f}x")

    compare("Tuned recipe", encoding, search)
    encoding, search = in_processes(as_shipped, [sample], [count])[0]
    compare("paraphrase_mining", scale * encoding, search)


if __name__ == "__main__":
    main()

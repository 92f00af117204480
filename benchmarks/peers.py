"""What others would run in the place of `parejas mine`, each timed in processes of its own."""

import multiprocessing
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache, partial

import numpy as np
from dask.system import CPU_COUNT

from benchmarks.clock import timed
from benchmarks.harness import ROOT
from parejas.arrays import Floats, unit_rows
from parejas.similarity import export
from parejas.similarity.encoder import load_encoder
from parejas.similarity.models import DEFAULT_MODEL, ensure_export

PLAIN, OURS, SHIPPED = "Tuned recipe", "The same with our encoder", "paraphrase_mining"
SEMHASH_MODEL = "minishlab/potion-multilingual-128M"  # Its default knows only English.


def _process() -> ProcessPoolExecutor:
    """A new one, since PyTorch's OpenMP and that of FAISS slow each other."""
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def apart[Result](function: Callable[..., Result], *arguments: object) -> Result:
    with _process() as pool:
        return pool.submit(function, *arguments).result()


def _full_size(vectors: Floats, count: int) -> Floats:
    noise = np.random.default_rng(0).normal(0, 0.03, (count, vectors.shape[1]))
    return unit_rows(np.resize(vectors, noise.shape) + noise)


def _export_plainly() -> None:
    """The static int8 model as OpenVINO's own tools leave it, in a cache of its own."""
    os.environ["PAREJAS_CACHE"] = str(ROOT / "runs" / "plain-int8")
    export.has_slow_products = lambda *_: False
    export.export_once(DEFAULT_MODEL)


@cache
def _encoder(name: str) -> Callable[[list[str]], Floats]:
    if name == SHIPPED:
        from sentence_transformers import SentenceTransformer

        return SentenceTransformer(DEFAULT_MODEL, device="cpu").encode
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    if name == PLAIN:
        _export_plainly()
    return load_encoder(ensure_export(DEFAULT_MODEL), threads=1).vectors


def _encode(name: str, sentences: list[str]) -> tuple[float, Floats]:
    return timed(partial(_encoder(name), sentences))


@contextmanager
def encoding(name: str) -> Iterator[Callable[[list[str]], tuple[float, Floats]]]:
    """A call that times a peer's encoder on sentences. The model stays loaded between calls.

    One single-threaded process for each core is the fastest arrangement for int8.
    """
    with ExitStack() as closing:
        count = 1 if name == SHIPPED else CPU_COUNT
        pools = [closing.enter_context(_process()) for _ in range(count)]

        def encode(sentences: list[str]) -> tuple[float, Floats]:
            shares = [own.submit(_encode, name, sentences[n::count]) for n, own in enumerate(pools)]
            seconds, vectors = zip(*(share.result() for share in shares), strict=True)
            return float(np.mean(seconds)), np.concatenate(vectors)

        yield encode


def faiss_search(sample: Floats, count: int) -> float:
    """The fastest index that has found as many pairs as exact search, on real news."""
    import faiss

    vectors = _full_size(sample, count)
    recipe = f"IVF{min(512, count // 100)},PQ96x4fs,RFlat"
    index = faiss.index_factory(vectors.shape[1], recipe, faiss.METRIC_INNER_PRODUCT)
    faiss.extract_index_ivf(index).nprobe = 32
    steps = index.train, index.add, lambda own: index.search(own, 11)
    return timed(lambda: [step(vectors) for step in steps])[0]


def shipped_search(sample: Floats, count: int) -> float:
    """The second half of `paraphrase_mining`, with its defaults."""
    import torch
    from sentence_transformers import util

    embeddings = torch.from_numpy(_full_size(sample, count))
    return timed(lambda: util.paraphrase_mining_embeddings(embeddings))[0]


def semhash(sentences: list[str], planted: list[tuple[str, str]]) -> tuple[float, float]:
    """Its seconds, and the share of `planted` that its search meets, at any threshold."""
    from model2vec import StaticModel
    from semhash import SemHash

    model = StaticModel.from_pretrained(SEMHASH_MODEL, force_download=False)
    indexing, hashed = timed(lambda: SemHash.from_records(sentences, model=model))
    search = timed(hashed.self_deduplicate)[0]
    rows = {items[0]["text"]: row for row, items in enumerate(hashed.index.items)}
    ends = np.array([[rows[text] for text in pair] for pair in planted])
    near = [
        own for own, _ in hashed.index.query_top_k(hashed.index.vectors[ends.ravel()], 100, True)
    ]
    met = [two in near[2 * i] or one in near[2 * i + 1] for i, (one, two) in enumerate(ends)]
    return indexing + search, float(np.mean(met))

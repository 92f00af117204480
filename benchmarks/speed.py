"""The whole `mine` command against peers, which get its distinct sentences ready-made.

    python -m benchmarks.speed [NAME]...

A NAME is one of `CORPORA`. A peer's encoding is timed on a sample and scaled, without its start-up.
Its search is timed at full size. Ours runs once alone, for its profile, and then in turns with the
peers' encoding.
"""

import sys
import tempfile
from contextlib import ExitStack

import numpy as np

from benchmarks import peers
from benchmarks.harness import NEWS, PAREJAS, SPAIN, WIKIPEDIA, Run, mined, show
from benchmarks.turns import in_turns
from parejas.arrays import Floats
from parejas.similarity.encoder import Tokeniser
from parejas.similarity.models import DEFAULT_MODEL, ensure_export

LARGE = ["spain-2023", "joined"]
CORPORA = {
    "spain-2023": [SPAIN],
    "joined": NEWS,
    **{path.name.split(".")[0]: [path] for path in NEWS},
    "wikipedia": [WIKIPEDIA],
}
BLOCK, FEW_BLOCKS, MANY_BLOCKS = 64, 8, 32


def blocks_of(sentences: list[str], sizes: list[int]) -> tuple[list[list[str]], float]:
    """Blocks from all along the order of size, and how many times as large the whole is.

    Batches are then as even as in a whole run.
    """
    order = np.argsort(sizes, kind="stable")
    count = min(max(len(order) // 3000, FEW_BLOCKS), MANY_BLOCKS)
    middles = (np.random.default_rng(0).permutation(count) + 0.5) * len(order) / count
    rows = order[middles.astype(int)[:, None] + np.arange(BLOCK) - BLOCK // 2]
    blocks = [[sentences[row] for row in block] for block in rows]
    return blocks, sum(sizes) / np.take(sizes, rows).sum()


def samples_of(sentences: list[str]) -> dict[str, tuple[list[list[str]], float]]:
    """The int8 peers batch by tokens, and sentence-transformers by characters."""
    export = ensure_export(DEFAULT_MODEL)
    ids = Tokeniser(export.folder, export.prompt, export.max_tokens).uncut(sentences)
    by_tokens = blocks_of(sentences, list(map(len, ids)))
    by_characters = blocks_of(sentences, list(map(len, sentences)))
    return {peers.PLAIN: by_tokens, peers.OURS: by_tokens, peers.SHIPPED: by_characters}


def profile(run: Run) -> None:
    report, pairs = run.report, run.pairs
    stages = ", ".join(f"{name} {own:.1f}" for name, own in report["seconds"].items() if own > 0.5)
    print(f"    {stages}; a worker's peak {run.peak_bytes / 1e9:.2f} GB")
    floor = len({pair[f"sentence{side}_id"] for pair in pairs for side in (1, 2)})
    show(
        "    Pairs; their sentences; sentences that met the model",
        f"{len(pairs):,}; {floor:,}; {report['sentences_scored']:,}",
    )


def compare(name: str) -> None:
    with mined(*CORPORA[name]) as run:
        sentences = run.sentences()
        print(f"{name}: {(count := len(sentences)):,} sentences, {run.seconds:.1f} s")
        profile(run)
    blocks, scales = zip(*(samples := samples_of(sentences)).values(), strict=True)
    with ExitStack() as closing:
        encoders = [closing.enter_context(peers.encoding(peer)) for peer in samples]

        def piece(own: tuple[list[str], ...]) -> list[tuple[float, Floats]]:
            return [encode(block) for encode, block in zip(encoders, own, strict=True)]

        # This pass builds a kernel for each shape. No peer keeps a result.
        vectors = np.concatenate([piece(own)[0][1] for own in zip(*blocks, strict=True)])
        out = closing.enter_context(tempfile.TemporaryDirectory())
        ours, encodings = in_turns(
            [PAREJAS, "mine", *CORPORA[name], "--out", out],
            [lambda own=own: [s for s, _ in piece(own)] for own in zip(*blocks, strict=True)],
        )
    show("    parejas mine, in turns with its peers", f"{ours:.1f} s")
    tuned = peers.apart(peers.faiss_search, vectors, count)
    searches = tuned, tuned, peers.apart(peers.shipped_search, vectors, count)
    for peer, whole, search in zip(samples, np.multiply(encodings, scales), searches, strict=True):
        show(
            f"    {peer}: {whole:.0f} s + {search:.0f} s of search",
            f"{(whole + search) / ours:.1f}x",
        )


def main(names: list[str]) -> None:
    ensure_export(DEFAULT_MODEL)
    for name in names or CORPORA:
        compare(name)


if __name__ == "__main__":
    main(sys.argv[1:])

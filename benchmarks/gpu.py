"""Our encoder and scorer on a GPU, against sentence-transformers in fp16 on the same card.

    python -m benchmarks.gpu SENTENCES

The file has a sentence on each line, as `parejas sentences` prints them. Both sides run in this one
process, from text to results, after a first pass. The peer gets its best batch size.
"""

import random
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from sentence_transformers import SentenceTransformer

from benchmarks.clock import timed
from parejas.similarity.encoder import load_encoder
from parejas.similarity.scorer import load_scorer

SENTENCES = 40_000
BATCH_SIZES = (32, 128, 512, 2048)


def rate(call: Callable[[list[str]], object], sentences: list[str]) -> float:
    call(sentences[:5000])
    return len(sentences) / timed(partial(call, sentences))[0]


def main() -> None:
    lines = Path(sys.argv[1]).read_text("utf-8").splitlines()
    sentences = random.Random(0).sample(lines, min(len(lines), SENTENCES) // 2 * 2)
    scorer = load_scorer("fast")
    encoder = load_encoder(scorer.encoders[0], 1)
    print(encoder.runtime.note or "There is no GPU.")
    peer = SentenceTransformer(encoder.export.model).half()
    theirs = {size: rate(partial(peer.encode, batch_size=size), sentences) for size in BATCH_SIZES}
    print("The peer's sentences a second, by batch size:", {k: round(v) for k, v in theirs.items()})
    for name, call in {
        "Vectors": encoder.vectors,
        "Scores": lambda own: scorer.scores_of(zip(own[::2], own[1::2], strict=True), 1),
    }.items():
        ours = rate(call, sentences)
        print(f"{name}: {ours:,.0f} sentences a second, {ours / max(theirs.values()):.2f}x")


if __name__ == "__main__":
    main()

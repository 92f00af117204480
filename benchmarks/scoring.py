"""`parejas score` against a sentence-transformers cosine script: whole commands, on news pairs.

python -m benchmarks.scoring
"""

import random
import statistics
import sys
import tempfile
from pathlib import Path

import parejas
from benchmarks.harness import DATA, PAREJAS, measure, show, write_pairs
from parejas.similarity.models import DEFAULT_MODEL

PAIRS = 10_000
PEER = f"""
import sys
from sentence_transformers import SentenceTransformer
model = SentenceTransformer("{DEFAULT_MODEL}", device="cpu", local_files_only=True)
texts = [text for line in open(sys.argv[1], encoding="utf-8") for text in line[:-1].split("\\t")]
vectors = model.encode(texts, normalize_embeddings=True)
print(*(vectors[::2] * vectors[1::2]).sum(1), sep="\\n")
"""


def news_pairs(count: int) -> list[tuple[str, str]]:
    """Each sentence is in one pair while the corpora last, and in a second one after that."""
    sentences = sorted(parejas.sentences(sorted(DATA.glob("news/*.jsonl.gz")), progress=False))
    draw = random.Random(0).sample
    drawn = draw(sentences, len(sentences)) + draw(sentences, len(sentences))
    return list(zip(drawn[::2], drawn[1::2], strict=True))[:count]


def main() -> None:
    pairs = news_pairs(10 * PAIRS)
    with tempfile.TemporaryDirectory() as folder:
        tiny, usual, large = (
            write_pairs(Path(folder, f"{count}.txt"), pairs[:count])
            for count in (10, PAIRS, 10 * PAIRS)
        )
        ours, peer = [PAREJAS, "score"], [sys.executable, "-c", PEER]
        rounds = [[measure(*side, tiny)[0] for side in (ours, peer)] for _ in range(4)]
        own, other = map(statistics.median, zip(*rounds[1:], strict=True))
        show(f"10 pairs: {own:.1f} s against {other:.1f} s", f"{other / own:.1f}x")

        (own, memory, _), (other, *_) = measure(*ours, usual), measure(*peer, usual)
        show(f"{PAIRS:,} pairs: {own:.0f} s against {other:.0f} s", f"{other / own:.1f}x")
        seconds, more_memory, _ = measure(*ours, large)
        show(
            f"{len(pairs):,} pairs: {seconds:.0f} s. Largest process, and at {PAIRS:,}",
            f"{more_memory / 1e9:.2f} GB, {memory / 1e9:.2f} GB",
        )


if __name__ == "__main__":
    main()

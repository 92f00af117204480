"""The whole `mine` command against peers, which get its distinct sentences ready-made.

    python -m benchmarks.speed [NAME]...

A NAME is one of `CORPORA`. A peer's encoding is timed on a sample and scaled, without its start-up.
Its search is timed at full size. Ours runs before and after the peers, because a shared machine's
speed drifts.
"""

import sys

from benchmarks import peers
from benchmarks.harness import NEWS, SPAIN, WIKIPEDIA, Run, mined, show
from parejas.similarity.models import DEFAULT_MODEL, ensure_export

LARGE = ["spain-2023", "joined"]
CORPORA = {
    "spain-2023": [SPAIN],
    "joined": NEWS,
    **{path.name.split(".")[0]: [path] for path in NEWS},
    "wikipedia": [WIKIPEDIA],
}
BLOCK, FEW_BLOCKS, MANY_BLOCKS = 32, 16, 64


def sample_of(sentences: list[str]) -> list[str]:
    """Blocks from all along the order of length, so that batches are as even as in a whole run."""
    ordered = sorted(sentences, key=len)
    blocks = min(max(len(ordered) // 1500, FEW_BLOCKS), MANY_BLOCKS)
    starts = (int((number + 0.5) * len(ordered) / blocks) - BLOCK // 2 for number in range(blocks))
    return [sentence for start in starts for sentence in ordered[start : start + BLOCK]]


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
    with mined(*CORPORA[name]) as before:
        sentences = before.sentences()
        print(f"{name}: {(count := len(sentences)):,} sentences")
        profile(before)
    sample = sample_of(sentences)
    scale = sum(map(len, sentences)) / sum(map(len, sample))
    plain, vectors = peers.int8_encoding(sample, plain=True)
    [search] = peers.in_processes(peers.faiss_search, [vectors], [count])
    times = {
        "Tuned recipe": (plain, search),
        "The same with our encoder": (peers.int8_encoding(sample, plain=False)[0], search),
        "paraphrase_mining": peers.in_processes(peers.paraphrase_mining, [sample], [count])[0],
    }
    with mined(*CORPORA[name]) as after:
        show("    parejas mine", f"{before.seconds:.1f} s, {after.seconds:.1f} s")
    for peer, (encoding, search) in times.items():
        ratio = 2 * (scale * encoding + search) / (before.seconds + after.seconds)
        show(f"    {peer}: {scale * encoding:.0f} s + {search:.0f} s of search", f"{ratio:.1f}x")


def main(names: list[str]) -> None:
    ensure_export(DEFAULT_MODEL)
    for name in names or CORPORA:
        compare(name)


if __name__ == "__main__":
    main(sys.argv[1:])

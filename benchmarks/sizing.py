"""The sizing table of `docs/clusters.md`, computed from the unit costs of `--dry-run`.

python -m benchmarks.sizing
"""

from parejas.planning.costs import Size, memory
from parejas.planning.plan import in_bytes, rounded
from parejas.stages.ordering import duration

CORPORA = {
    "A week of news": (1e5, 2),
    "Two months": (1e6, 8),
    "A year": (1e7, 32),
    "Spanish Wikipedia": (5e7, 128),
    "A billion sentences": (1e9, 1024),
}


def table() -> str:
    lines = [
        "| Corpus | Sentences | Cores | Time | Memory | Disk, and at its peak | Pairs |",
        "|---" * 7 + "|",
    ]
    for name, (sentences, cores) in CORPORA.items():
        size = Size(sentences)
        cells = [
            name,
            f"{sentences:,.0f}",
            f"{cores:,}",
            " to ".join(map(duration, size.seconds(cores))),
            in_bytes(memory(cores)),
            ", ".join(map(in_bytes, size.disk())),
            " to ".join(f"{rounded(count):,}" for count in size.pairs()),
        ]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


if __name__ == "__main__":
    print(table())

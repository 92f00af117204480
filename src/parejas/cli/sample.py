"""Draw pairs from a run for people to label, balanced across the scale and across sources."""

import argparse
import sys
from typing import Any

import parejas
from parejas.cli.options import add_table_output
from parejas.cli.output import aligned, show_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="RUN", help="a finished run")
    add_table_output(parser)
    add("--count", type=int, metavar="N", help="a fifth goes to each band (default 500)")
    add("--seed", type=int, metavar="N", help="of the draw (default 0)")
    add("--exclude", action="append", metavar="FILE", help="avoid its sentences and near-copies")


def run(folder: str, **options: Any) -> None:
    sampled = parejas.sample(folder, **options)
    rows = [["Band", "By the model", "By wording"]]
    rows += [[str(band), *map("{:,}".format, own.values())] for band, own in sampled.bands.items()]
    sources = ", ".join(f"{name} {count:,}" for name, count in list(sampled.sources.items())[:20])
    print(*aligned(rows), f"Sentences by source: {sources}", sep="\n", file=sys.stderr)
    show_table(sampled.items, options.get("out"))

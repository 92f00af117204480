"""Draw pairs of phrases from PPDB packs, evenly across their sizes."""

import argparse
from typing import Any

import parejas
from parejas.cli.options import add_table_output
from parejas.cli.output import show_counts, show_skipped, show_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("packs", nargs="+", metavar="PACK", help="with its size in its name, or as SIZE=FILE")
    add_table_output(parser)
    add(
        "--quotas",
        nargs=3,
        type=int,
        metavar=("LEXICAL", "ONE-TO-MANY", "PHRASAL"),
        help="default 10800 10100 1900",
    )
    add("--seed", type=int, metavar="N", help="of the draw (default 0)")


def run(**options: Any) -> None:
    sampled = parejas.lexical_sample(**options)
    show_skipped(sampled.skipped, "rules")
    strata = {size.upper() or "Any": own.values() for size, own in sampled.strata.items()}
    show_counts(["Size", "Lexical", "One-to-many", "Phrasal"], strata)
    show_table(sampled.items, options.get("out"))

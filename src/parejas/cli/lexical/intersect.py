"""Take the pairs of PPDB that occur in the premises and hypotheses of a benchmark."""

import argparse
from typing import Any

import parejas
from parejas.cli.options import SEVERAL, add_cluster, add_table_output
from parejas.cli.output import show_counts, show_skipped, show_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("benchmarks", nargs="+", metavar="BENCHMARK", help="SICK or RTE files, or SPLIT=FILE")
    add("--ppdb", required=True, metavar="PACK", **SEVERAL)
    add_table_output(parser)
    add("--tagger", metavar="MODEL", help="spaCy's, by name or folder (default en_core_web_sm)")
    add("--either-order", action="store_true", help="for a pack that lists each pair only once")
    add_cluster(parser)


def run(**options: Any) -> None:
    found = parejas.lexical_intersect(**options)
    show_skipped(found.skipped, "rules")
    show_counts(["Split", "Items", "Without tags"], found.splits)
    show_table(found.items, options.get("out"))

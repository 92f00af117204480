"""Write a table of the phrases that stand in for each other in a run's paraphrases."""

import argparse
from typing import Any

import parejas
from parejas.cli.lexical.classify import add_classifier
from parejas.cli.options import add_cluster, add_table_output
from parejas.cli.output import show_counts, show_skipped, show_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="RUN", help="a finished run")
    add_table_output(parser)
    add(
        "--min-count", type=int, metavar="N", help="only what N pairs of sentences show (default 1)"
    )
    add("--keep-doubtful", action="store_true", help="also what is unlikely to keep the meaning")
    add_classifier(parser)
    add_cluster(parser)


def run(folder: str, **options: Any) -> None:
    mined = parejas.lexical_mine(folder, **options)
    show_skipped(mined.skipped, "pairs of phrases")
    show_counts(["Relation", "Rows"], {label: [count] for label, count in mined.relations.items()})
    show_table(mined.rows, options.get("out"))

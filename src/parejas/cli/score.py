"""Score given pairs: one line of score and confidence for each line of two sentences."""

import argparse
from typing import Any

import parejas
from parejas.cli.options import add_cluster


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="pairs with a tab between them, a table, or -")
    add("--out", metavar="DIR", help="write a file for each input here, not to standard output")
    add(
        "--profile",
        dest="scorers",
        action="append",
        choices=["fast", "accurate", "lexical"],
        help="the default is fast; several write a folder each under --out",
    )
    add("--scorer", dest="scorers", action="append", metavar="DIR", help="a folder from fit")
    add("--model", help="another sentence-transformers model's hub name or folder")
    add("--columns", nargs=2, metavar=("A", "B"), help="the sentences' columns, by name or number")
    add("--format", choices=["txt", "tsv", "csv", "jsonl", "parquet"], help="if not the suffix's")
    add_cluster(parser)


def run(**options: Any) -> None:
    for path in parejas.score_files(**options):
        print(path)

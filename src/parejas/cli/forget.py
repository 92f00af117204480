"""Remove documents or sources from a run, with their pairs, and keep them out."""

import argparse
from typing import Any

import parejas
from parejas.cli.mine import show_report
from parejas.cli.options import SEVERAL, add_cluster


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="RUN")
    add(
        "--document",
        dest="documents",
        help="a URL, a record or a document id",
        metavar="NAME",
        **SEVERAL,
    )
    add(
        "--source",
        dest="sources",
        help="as the pairs and the report name it",
        metavar="NAME",
        **SEVERAL,
    )
    add("--undo", action="store_true", help="let the next parejas mine read them again")
    add_cluster(parser)


def run(folder: str, **options: Any) -> None:
    show_report(parejas.forget(folder, **options), folder)

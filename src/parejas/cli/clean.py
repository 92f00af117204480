"""Check a run's files, repair any damage, and delete the work of unfinished runs."""

import argparse
from typing import Any

import parejas
from parejas.cli.mine import show_report
from parejas.cli.options import add_cluster


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="RUN")
    add_cluster(parser)


def run(folder: str, **options: Any) -> None:
    show_report(parejas.clean(folder, **options), folder)

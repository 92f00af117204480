"""Print the clean sentences that mining would use, one on each line."""

import argparse
import sys
from typing import Any

import parejas
from parejas.cli.options import add_corpora


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpora(parser)
    parser.add_argument("--all", action="store_true", help="also those that filters would drop")


def run(**options: Any) -> None:
    sys.stdout.writelines(f"{sentence}\n" for sentence in parejas.sentences(**options))

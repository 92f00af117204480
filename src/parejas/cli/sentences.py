"""Print the clean sentences that mining would use, one on each line."""

import argparse
import sys
from typing import Any

import parejas
from parejas.api.arguments import Fields


def add_corpora(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpora", nargs="+", metavar="CORPUS", help="a file, folder, glob or URL")
    parser.add_argument("--config", metavar="FILE", help="TOML settings, which options override")
    fields = parser.add_argument_group("a table's fields, where their names are not the usual ones")
    for field in Fields.__annotations__:
        fields.add_argument(f"--{field.replace('_', '-')}", metavar="NAME")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpora(parser)
    parser.add_argument("--all", action="store_true", help="also those that filters would drop")


def run(**options: Any) -> None:
    sys.stdout.writelines(f"{sentence}\n" for sentence in parejas.sentences(**options))

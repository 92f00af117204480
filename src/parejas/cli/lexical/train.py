"""Train a classifier on labelled pairs of phrases."""

import argparse
from typing import Any

import parejas
from parejas.cli.options import SEVERAL, add_skip_bad


def add_resources(parser: argparse.ArgumentParser, title: str) -> None:
    add = parser.add_argument_group(title).add_argument
    add("--wordnet", metavar="PATH", help="WordNet's folder, and any .tab files", **SEVERAL)
    add("--ppdb", metavar="PACK", **SEVERAL)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="GOLD", help="two phrases and a label in each row")
    add("--out", required=True, metavar="FILE", help="the classifier, for --classifier")
    add("--overwrite", action="store_true", help="replace that file if it exists")
    add("--exclude", action="append", metavar="FILE", help="keep its pairs and their reverses out")
    add("--model", dest="models", action="append", help="a hub name or folder; may be repeated")
    add("--seed", type=int, metavar="N", help="default 0")
    add_skip_bad(parser)
    add_resources(parser, "more features, if you have them")


def run(**options: Any) -> None:
    print(parejas.lexical_train(**options))

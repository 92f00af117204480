"""Write an annotation batch for Mechanical Turk and Label Studio."""

import argparse
import sys
from typing import Any

import parejas
from parejas.cli.options import SEVERAL, add_scale


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("items", nargs="+", metavar="ITEMS", help="pairs of sentences, or of phrases")
    add("--out", required=True, metavar="DIR", help="the batch's folder")
    add(
        "--task", choices=["similarity", "entailment"], help="if not the one that the items suggest"
    )
    add("--columns", nargs=2, metavar=("A", "B"), help="the texts' columns, by name or number")
    add("--controls", metavar="GOLD", help="labelled pairs to hide", **SEVERAL)
    add_scale(parser, "--gold-scale", "their")
    add("--votes", type=int, metavar="N", help="for each item (default 5)")
    add("--per-page", type=int, metavar="N", help="pairs, one of them a control (default 10)")
    add("--seed", type=int, metavar="N", help="of the order and the sides (default 0)")
    add("--overwrite", action="store_true", help="replace a batch, and lose the key to its votes")


def run(**options: Any) -> None:
    batch = parejas.labels_export(**options)
    print(
        f"{batch.items:,} {batch.task} items and {batch.controls:,} controls, on {batch.pages:,} "
        f"pages. Ask for {batch.votes} votes on each. Keep key.json, and do not upload it.",
        file=sys.stderr,
    )
    print(*batch.files, sep="\n")

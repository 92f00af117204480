"""Calibrate a scorer for another model, or for your own labelled pairs."""

import argparse
from typing import Any

import parejas
from parejas.cli.options import SEVERAL, add_scale
from parejas.cli.output import aligned, figure


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "sets",
        nargs="+",
        metavar="SET",
        help="a table with a score column, pairs and then their gold, or a folder of STS files",
    )
    add("--out", required=True, metavar="DIR", help="the scorer's folder, for --scorer")
    models = parser.add_mutually_exclusive_group().add_argument
    models("--model", dest="models", action="append", help="a hub name or folder; may be repeated")
    models("--no-model", dest="models", action="store_const", const=[], help="only the wording")
    add("--judge", metavar="MODEL", help="an entailment model, which reads both sentences: slow")
    add_scale(parser, "--gold-scale", "gold's")
    add("--paraphrases", metavar="FILE", help="unscored pairs that mean the same", **SEVERAL)
    add("--paraphrase-weight", type=float, metavar="W", help="against the sets (default 0.65)")
    add("--auxiliary", metavar="SET", help="sets that inform the weights, not the scale", **SEVERAL)
    add_scale(parser, "--auxiliary-scale", "their")
    add("--auxiliary-weight", type=float, metavar="W", help="against the sets (default 0.35)")


def run(**options: Any) -> None:
    rows = [["Cross-validated", "Pairs", "Pearson", "MAE", "Right side of 3"]]
    for name, figures in parejas.fit(**options).cross_validated.items():
        measures = (figure(figures[key]) for key in ("pearson", "mae", "agree_on_3"))
        rows.append([name, f"{figures['n']:,.0f}", *measures])
    print("\n".join(aligned(rows)))
    print(f"Use it with --scorer {options['out']}")

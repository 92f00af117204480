"""Compare a classifier with gold: F1 for each label, and a confusion matrix."""

import argparse
import sys
from typing import Any

import parejas
from parejas.cli.lexical.classify import add_classifier
from parejas.cli.lexical.train import add_resources
from parejas.cli.options import add_skip_bad
from parejas.cli.output import aligned, figure


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="GOLD", help="two phrases and a label in each row")
    add("--split", metavar="NAME", help="only its pairs (default test, if there is one)")
    add("--json", dest="as_json", action="store_true", help="print the figures as JSON")
    add_classifier(parser)
    add_skip_bad(parser)
    add_resources(parser, "if what it was trained with has moved")


def run(as_json: bool = False, **options: Any) -> None:
    result = parejas.lexical_evaluate(**options)
    if seen := result.seen_in_training:
        print(
            f"{seen:,} of the pairs were trained on, which flatters the figures.", file=sys.stderr
        )
    if as_json:
        print(result.model_dump_json(indent=1))
        return
    rows = [["Label", "Pairs", "Precision", "Recall", "F1"]]
    for label, own in result.classes.items():
        rows.append([label, f"{own.n:,}", *map(figure, (own.precision, own.recall, own.f1))])
    rows.append(["Weighted", f"{result.n:,}", "", "", figure(result.weighted_f1)])
    rows.append(["Macro", "", "", "", figure(result.macro_f1)])
    matrix = [["Gold \\ answer", *result.confusion]]
    matrix += [
        [label, *map("{:,}".format, own.values())] for label, own in result.confusion.items()
    ]
    print(*aligned(rows), f"Accuracy {figure(result.accuracy)}", "", *aligned(matrix), sep="\n")

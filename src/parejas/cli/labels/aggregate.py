"""Turn votes into gold labels, and measure how far the annotators agree."""

import argparse
import sys
from typing import Any

import parejas
from parejas.cli.output import aligned, figure


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="VOTES", help="item, worker and label, or a platform's results")
    add("--batch", action="append", metavar="DIR", help="the folder from labels export")
    add("--out", metavar="DIR", help="write the gold file, a report and a top-up batch here")
    add("--overwrite", action="store_true", help="replace those files if they exist")
    add("--json", dest="as_json", action="store_true", help="print figures and labels as JSON")
    add("--config", metavar="FILE", help="a TOML file of the settings below")
    add = parser.add_argument_group("settings").add_argument
    add("--task", choices=["similarity", "entailment", "classes"], help="what the labels are")
    add("--method", choices=["majority", "dawid-skene"], help="for classes (default majority)")
    add("--votes", type=int, metavar="N", help="an item with fewer is short (default the batch's)")
    add("--control-accuracy", type=float, metavar="A", help="the least that passes (default 0.65)")
    add("--seed", type=int, metavar="N", help="for breaking ties (default 0)")
    add("--skip-bad", action="store_true", help="name bad rows and duplicate votes, and go on")
    for role in ("item", "worker", "label"):
        add(f"--{role}-column", metavar="NAME", help="where it has another name")


def run(as_json: bool = False, **options: Any) -> None:
    result = parejas.labels_aggregate(**options)
    for note in result.notes():
        print(note, file=sys.stderr)
    if as_json:
        print(result.model_dump_json(indent=1))
        return
    rows = [["", "Pairs", "Annotators", "Votes", "Kappa", "Observed", "Alpha", "Ties", "Accuracy"]]
    for name, own in result.rows().items():
        counts = map("{:,}".format, (own.pairs, own.annotators, own.votes))
        agreement = map(figure, (own.fleiss_kappa, own.observed_agreement, own.krippendorff_alpha))
        rows.append([name, *counts, *agreement, f"{own.ties:,}", figure(own.accuracy)])
    rows = [row[:-1] for row in rows] if result.accuracy is None else rows
    labels = [[f"By {result.method} ({result.task})", "Pairs", "Share"]] + [
        [label, f"{count:,}", f"{result.distribution_percent[label]:.1f}%"]
        for label, count in result.distribution.items()
    ]
    print(*aligned(rows), "", *aligned(labels), *result.files, sep="\n")

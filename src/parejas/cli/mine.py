"""Mine scored pairs from corpora, or add what is new in them to a run."""

import argparse
import sys
from collections.abc import Mapping
from typing import Any

import parejas
from parejas.cli.options import KINDS, SEVERAL, add_cluster, add_corpora, add_scale
lazy from parejas.report.figures import Report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_settings(parser)
    add = parser.add_argument
    add("--rebuild", action="store_true", help="redo what changed settings or an upgrade affect")
    add("--dry-run", action="store_true", help="only estimate time, memory, disk and pairs")


def add_settings(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_corpora(parser)
    add_cluster(parser)
    add("--out", required=True, metavar="RUN", help="a folder or s3:// address, new or a run")
    add("--min-score", type=float, metavar="S", help="keep pairs that score S or more (default 3)")
    add("--recall", type=float, metavar="R", help="the gate's recall target (default 0.97)")
    add("--exhaustive", action="store_true", help="encode every sentence and use no gate: slow")
    add_scale(parser, "--gold-scale", "gold's")
    add("--gold", metavar="SET", help="evaluate the scorer on these", **SEVERAL)
    add = parser.add_argument_group("the scorer").add_argument
    add("--scorer", metavar="DIR", help="a folder from parejas fit, or a profile (default fast)")
    add("--model", help="another sentence-transformers model's hub name or folder")
    add("--rescore", metavar="SCORER", help="score the final pairs again, such as with accurate")
    add = parser.add_argument_group("which pairs").add_argument
    add("--kinds", choices=KINDS, help="the kinds to write (default paraphrase)", **SEVERAL)
    add("--keep-doubtful", action="store_true", help="ask no pair for more than --min-score")
    add("--pairs-per-sentence", type=int, metavar="N", help="the most for a sentence (default 8)")
    add("--same-document", action="store_true", help="also pair sentences of one document")
    add("--different-outlets", action="store_true", help="only sentences from two outlets")
    add("--window-days", type=int, metavar="N", help="only documents at most N days apart")
    add("--against", metavar="CORPUS", help="take one side from these", **SEVERAL)


def run(out: str, dry_run: bool = False, **options: Any) -> None:
    if dry_run:
        show(parejas.plan(out=out, **options).summary())
    else:
        show_report(parejas.mine(out=out, **options), out)


def show_report(report: Report, out: str) -> None:
    for note in [] if report.unchanged else report.notes():
        print(note, file=sys.stderr)
    folder = out.rstrip("/")
    show(report.summary() | {"Output": f"{folder}/pairs", "Report": f"{folder}/report.html"})


def show(summary: Mapping[str, str]) -> None:
    for name, value in summary.items():
        print(f"{name:<13}{value}")

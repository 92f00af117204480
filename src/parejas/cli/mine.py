"""Mine scored pairs from one or more corpora."""

import argparse
import sys
from pathlib import Path
from typing import Any

from parejas import api
from parejas.cli.evaluate import add_scale
from parejas.cli.sentences import add_corpora

KINDS = ["paraphrase", "copy", "template", "contains"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_corpora(parser)
    add("--out", required=True, type=Path, metavar="RUN", help="a new folder, or a run to resume")
    add("--min-score", type=float, metavar="S", help="keep pairs that score S or more (default 3)")
    add("--recall", type=float, metavar="R", help="the gate's recall target (default 0.97)")
    add("--exhaustive", action="store_true", help="encode every sentence and use no gate: slow")
    add("--workers", type=int, metavar="N", help="worker processes (default and most: one a core)")
    add_scale(parser, "--gold-scale", "gold's")
    add("--gold", nargs="+", action="extend", metavar="SET", help="evaluate the scorer on these")
    add = parser.add_argument_group("the scorer").add_argument
    add("--scorer", metavar="DIR", help="a folder from parejas fit, or a profile (default fast)")
    add("--model", help="another sentence-transformers model's hub name or folder")
    add("--rescore", metavar="SCORER", help="score the final pairs again, such as with accurate")
    add = parser.add_argument_group("which pairs").add_argument
    add("--kinds", nargs="+", choices=KINDS, help="the kinds to write (default paraphrase)")
    add("--keep-doubtful", action="store_true", help="ask no pair for more than --min-score")
    add("--pairs-per-sentence", type=int, metavar="N", help="the most for a sentence (default 8)")
    add("--same-document", action="store_true", help="also pair sentences of one document")
    add("--different-outlets", action="store_true", help="only sentences from two outlets")
    add("--window-days", type=int, metavar="N", help="only documents at most N days apart")
    add("--against", nargs="+", action="extend", metavar="CORPUS", help="take one side from these")


def run(out: Path, **options: Any) -> None:
    report = api.mine(out=out, **options)
    documents = report.documents
    notes = [*report.problems, *documents.notes("records")]
    if report.sentences.kept < report.sentences.found / 2:
        notes += report.sentences.notes("sentences")
    if report.unread_dates:
        notes.append(f"Dates that could not be read: {report.unread_dates:,}")
    for note in notes:
        print(note, file=sys.stderr)

    kinds = ", ".join(f"{count:,} {kind}" for kind, count in report.kinds.items())
    sentences, estimate = report.sentences, report.recall.estimate
    summary = {
        "Documents": f"{documents.kept:,}",
        "Sentences": f"{sentences.kept:,} ({sentences.found - sentences.kept:,} dropped)",
        "Pairs": f"{report.pairs.kept:,} scoring {report.settings['min_score']:g} or more"
        + (f" ({kinds})" if kinds else ""),
        "Left out": ", ".join(f"{count:,} {kind}" for kind, count in report.other_kinds.items()),
        "Gate recall": estimate and f"about {estimate:.1%}",
        "Pearson": report.evaluation and f"{report.evaluation.size_weighted_pearson:.3f} on gold",
        "Output": out / "pairs",
        "Report": out / "report.html",
    }
    for name, value in summary.items():
        if value:
            print(f"{name:<13}{value}")

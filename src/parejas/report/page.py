"""Renders a report as one HTML file that needs no script and no network."""

import math
from collections import defaultdict

from parejas.evaluation.figures import Evaluation
from parejas.report.figures import SHOWN_INCREMENTS, Report
from parejas.report.templates import filled_in

BANDS = {
    4: "The same meaning",
    3: "Mostly the same; small details differ",
    2: "Roughly the same; something important differs or is missing",
    1: "Not the same, but on one topic",
    0: "Different topics",
}


def render_evaluation(evaluation: Evaluation) -> str:
    return filled_in("evaluation.html", e=evaluation)


def render(report: Report) -> str:
    examples = defaultdict(list)
    for example in report.examples:
        examples[math.floor(example["score"] + 0.5)].append(example)
    tallest = math.log1p(max(report.histogram)) or 1
    heights = [math.log1p(count) / tallest for count in report.histogram]
    return filled_in(
        "report.html",
        r=report,
        bands=BANDS,
        examples=examples,
        heights=heights,
        shown=SHOWN_INCREMENTS,
    )

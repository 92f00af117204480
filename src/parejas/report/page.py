"""Renders a report as one HTML file that needs no script and no network."""

import math
from collections import defaultdict
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from parejas.evaluation.figures import Evaluation
from parejas.report.figures import SHOWN_INCREMENTS, Report

BANDS = {
    4: "The same meaning",
    3: "Mostly the same; small details differ",
    2: "Roughly the same; something important differs or is missing",
    1: "Not the same, but on one topic",
    0: "Different topics",
}


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("parejas.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["figure"] = "{:,}".format
    templates.filters["decimal"] = lambda value: "–" if value is None else f"{value:.3f}"
    # Any other scheme, such as javascript:, would let a corpus act in the reader's browser.
    templates.tests["web_address"] = lambda url: (
        str(url).lower().startswith(("http://", "https://"))
    )
    return templates


def _page(name: str, **values: object) -> str:
    return _templates().get_template(f"{name}.html.jinja").render(values)


def render_evaluation(evaluation: Evaluation) -> str:
    return _page("evaluation", e=evaluation)


def render(report: Report) -> str:
    examples = defaultdict(list)
    for example in report.examples:
        examples[math.floor(example["score"] + 0.5)].append(example)
    tallest = math.log1p(max(report.histogram)) or 1
    heights = [math.log1p(count) / tallest for count in report.histogram]
    return _page(
        "report", r=report, bands=BANDS, examples=examples, heights=heights, shown=SHOWN_INCREMENTS
    )

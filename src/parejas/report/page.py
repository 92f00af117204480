"""Renders the report as one HTML file that needs no script and no network."""

import math
from collections import defaultdict

from jinja2 import Environment, PackageLoader, StrictUndefined

from parejas.report.figures import Report

BANDS = {
    4: "The same meaning",
    3: "Mostly the same; small details differ",
    2: "Roughly the same; something important differs or is missing",
    1: "Not the same, but on one topic",
    0: "Different topics",
}


def render(report: Report) -> str:
    templates = Environment(
        loader=PackageLoader("parejas.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["figure"] = "{:,}".format
    # Any other scheme, such as javascript:, would let a corpus act in the reader's browser.
    templates.tests["web_address"] = lambda url: (
        str(url).lower().startswith(("http://", "https://"))
    )
    examples = defaultdict(list)
    for example in report.examples:
        examples[math.floor(example["score"] + 0.5)].append(example)
    tallest = math.log1p(max(report.histogram)) or 1
    heights = [math.log1p(count) / tallest for count in report.histogram]
    return templates.get_template("report.html.jinja").render(
        r=report, bands=BANDS, examples=examples, heights=heights
    )

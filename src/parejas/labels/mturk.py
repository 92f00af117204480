"""Mechanical Turk: a batch's CSV and template, and the columns of its results."""

import re

from parejas.evaluation.columns import Names
from parejas.labels.key import Key
from parejas.report.templates import filled_in

FILES = "mturk/batch.csv", "mturk/template.html"
BLANK = "none"  # fills the places that a short page leaves
# The site pastes cells into the template as HTML, refuses emoji, and fills in ${...}. Character
# references answer all three, and leave nothing that a spreadsheet or CSV gives a meaning to.
_UNSAFE = re.compile(r"[^A-Za-z0-9 .;:!?()%/']")


def files(pages: list[list[tuple[str, str, str]]], batch: Key) -> tuple[str, ...]:
    places = range(1, max(map(len, pages)) + 1)
    rows = [[f"{name}_{place}" for place in places for name in ("item", "a", "b")]]
    for page in pages:
        cells = [_UNSAFE.sub(lambda c: f"&#{ord(c[0])};", cell) for own in page for cell in own]
        rows.append(cells + [BLANK] * (len(rows[0]) - len(cells)))
    template = filled_in("mturk.html", "parejas.labels", batch=batch, places=places, blank=BLANK)
    return "".join(",".join(row) + "\n" for row in rows), template


def is_results(names: Names) -> bool:
    return "workerid" in names and any(name.startswith("answer") for name in names)


def places_in(names: Names) -> list[tuple[object, object]]:
    """The columns of each item of a page and of its answer, in the results of our template."""
    numbers = (found[1] for name in names if (found := re.fullmatch(r"inputitem(\d+)", name)))
    # A question that nobody has answered has no column.
    return [(names[f"inputitem{n}"], names.get(f"answerlabel{n}", "")) for n in numbers]

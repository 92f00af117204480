"""Mechanical Turk: a batch's CSV and template, and the columns of its results."""

import json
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


def plain_names(names: Names, labels: list[str]) -> Names:
    """With the inputs under their own names too, but for `labels`, which are no votes."""
    inputs = {n.removeprefix("input"): key for n, key in names.items() if n.startswith("input")}
    answers = [key for name, key in names.items() if name.startswith("answer")]
    only = {"label": answers[0]} if len(answers) == 1 else {}
    only |= {"label": names["answerlabel"]} if "answerlabel" in names else {}
    return {name: key for name, key in inputs.items() if name not in labels} | names | only


def answer_in(cell: str) -> str:
    """Amazon's own templates give JSON, such as [{"q": {"yes": true, "no": false}}].

    That is empty unless it holds a single answer.
    """
    if not cell.startswith("[{"):
        return cell
    try:
        [answers] = json.loads(cell)
        [answer] = answers.values()
        if isinstance(answer, dict):
            [answer] = [answer["label"]] if "label" in answer else filter(answer.get, answer)
    except ValueError, AttributeError, RecursionError:
        return ""
    return str(answer)


def places_in(names: Names) -> list[tuple[object, object]]:
    """The columns of each item of a page and of its answer, in the results of our template."""
    numbers = (found[1] for name in names if (found := re.fullmatch(r"inputitem(\d+)", name)))
    # A question that nobody has answered has no column.
    return [(names[f"inputitem{n}"], names.get(f"answerlabel{n}", "")) for n in numbers]

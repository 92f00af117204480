"""Mechanical Turk: a batch's CSV and template, and the columns of its results."""

import json
import re
from collections import defaultdict
from itertools import compress
from typing import Any, NamedTuple

from parejas.corpus.formats.fields import column_name
from parejas.evaluation.cells import Cells, mapped
from parejas.evaluation.columns import Names, Table, is_set
from parejas.labels.key import Key
from parejas.report.templates import filled_in

FILES = "mturk/batch.csv", "mturk/template.html"
BLANK = "none"  # fills the places that a short page leaves
# The site pastes cells into the template as HTML, refuses emoji, and fills in ${...}. Character
# references answer all three, and leave nothing that a spreadsheet or CSV gives a meaning to.
_UNSAFE = re.compile(r"[^A-Za-z0-9 .;:!?()%/']")
_CHOICE = re.compile(r"Answer\.([^.]+)\.(.+)", re.IGNORECASE)
_TRUTHS = {"", "true", "false", "verdadero", "falso"}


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


class Buttons(NamedTuple):
    """A question of a crowd-form. It has a column of true and false for each choice."""

    columns: tuple[Any, ...]
    choices: tuple[str, ...]

    def chosen(self, cells: tuple[str, ...]) -> str:
        """Empty unless there is a single one."""
        ticked = list(compress(self.choices, map(is_set, cells)))
        return ticked[0] if len(ticked) == 1 else ""


def plain_names(table: Table, labels: list[str]) -> Names:
    """With the inputs under their own names too, but for `labels`, which are no votes."""
    questions = _buttons(table)
    choices = {key for buttons in questions.values() for key in buttons.columns}
    names = table.names | questions
    inputs = {n.removeprefix("input"): key for n, key in names.items() if n.startswith("input")}
    answers = [key for n, key in names.items() if n.startswith("answer") and key not in choices]
    only = {"label": answers[0]} if len(answers) == 1 else {}
    only |= {"label": names["answerlabel"]} if "answerlabel" in names else {}
    return {name: key for name, key in inputs.items() if name not in labels} | names | only


def _buttons(table: Table) -> dict[str, Buttons]:
    """From Answer.QUESTION.CHOICE, or from Answer.CHOICE.on where the buttons have no value."""
    found: dict[str, dict[Any, str]] = defaultdict(dict)
    for key, name in table.spellings.items():
        cells = {str(row.cells.get(key) or "").strip().lower() for row in table.sample}
        if (parts := _CHOICE.fullmatch(str(name).strip())) and cells <= _TRUTHS:
            question, choice = ("on", parts[1]) if parts[2] == "on" else parts.groups()
            found[column_name(f"answer{question}")][key] = choice
    return {n: Buttons(tuple(own), tuple(own.values())) for n, own in found.items() if len(own) > 1}


def columns_of(answer: Any) -> tuple[Any, ...]:
    return answer.columns if isinstance(answer, Buttons) else (answer,)


def answers_in(cells: dict[Any, Cells], answer: Any) -> Cells:
    """`answer` is the key of a column, or `Buttons`."""
    if isinstance(answer, Buttons):
        return mapped(answer.chosen, zip(*(cells[key] for key in answer.columns), strict=True))
    return mapped(_answer_in, cells[answer])


def _answer_in(cell: str) -> str:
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

"""Reads votes as they were cast: from a plain table, Mechanical Turk or Label Studio."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from parejas.arrays import Columns, rows_of
from parejas.corpus.formats.fields import column_name
from parejas.corpus.text import TextFile
from parejas.evaluation.cells import Cells, mapped
from parejas.evaluation.columns import Names, Table, is_set, key_of, keys_of
from parejas.evaluation.problems import Problems
from parejas.evaluation.rows import RowFile
from parejas.labels import items, label_studio, mturk
from parejas.labels.settings import Settings

USUAL = {
    "item": "item itemid pairid task taskid id hitid",
    "worker": "worker workerid annotator annotatorid rater coder anotador trabajador",
    "label": "label vote answer score rating choice etiqueta voto respuesta puntuacion",
}
# What a table may say about an item, beside each vote.
FACTS = items.ROLES | {
    "text1": "sentence1 phrase1 text1 frase1 premise",
    "text2": "sentence2 phrase2 text2 frase2 hypothesis",
    "gold": "gold goldlabel",
    "control": "control iscontrol",
    "swapped": "swapped",
}

Facts = tuple[tuple[str, str], ...]  # each role that has a column, and its cell


class Casts(NamedTuple):
    """Each vote has its `row`, `item`, `worker`, `label`, `assignment`, `rejected` and `facts`."""

    votes: Columns
    where: Callable[[int], str]  # of a row


class _Layout(NamedTuple):
    """The keys of a table's columns. A row is a page if it has several `places`."""

    places: list[tuple[Any, Any]]  # an item, and its answer
    worker: Any
    status: Any
    reject: Any
    assignment: Any
    facts: dict[str, Any]

    def columns(self) -> set[Any]:
        answers = (key for _, answer in self.places for key in mturk.columns_of(answer))
        others = self.worker, self.status, self.reject, self.assignment, *self.facts.values()
        return {*(item for item, _ in self.places), *answers, *others}


def read_votes(
    path: Path,
    settings: Settings,
    problems: Problems,
    left_out: Counter[str],
    say: Callable[[str], None],
) -> Casts:
    given = {
        role: list(map(column_name, name.split(",")))
        for role in USUAL
        if (name := getattr(settings, f"{role}_column"))
    }

    def is_header(names: Names) -> bool:
        known = (names.keys() & given.get(role, USUAL[role].split()) for role in USUAL)
        return sum(map(bool, known)) > 1 or mturk.is_results(names)

    table = Table(_rows(path), is_header)
    layout = _layout(table, given, say)
    cells, where = table.columns(layout.columns(), problems)
    votes = _votes(cells, layout)

    lacking = {role: votes[role] == "" for role in USUAL}
    due = np.ones(len(votes["row"]), dtype=bool)
    if len(layout.places) > 1:  # The last page has places to spare.
        due = ~(lacking["label"] & (lacking["item"] | (votes["item"] == mturk.BLANK)))
    unanswered = votes.pop("skipped") | lacking["label"] & (votes["rejected"] | lacking["worker"])
    left_out["the task was not answered"] += int((due & unanswered).sum())
    due &= ~unanswered
    faults = {f"the {role} is missing": flags for role, flags in lacking.items()}
    faults[items.ROUNDED] = mapped(items.is_rounded, votes["item"], bool)
    faulty = np.any(list(faults.values()), axis=0)
    for vote in np.flatnonzero(due & faulty):
        problems.add(where(votes["row"][vote]), next(why for why in faults if faults[why][vote]))
    return Casts(rows_of(votes, due & ~faulty), where)


def _layout(table: Table, given: dict[str, list[str]], say: Callable[[str], None]) -> _Layout:
    names = table.names
    if mturk.is_results(names):
        names = mturk.plain_names(table, USUAL["label"].split())
    places = [] if given.keys() & {"item", "label"} else mturk.places_in(names)
    if not places:
        asked, answered = (_columns(table, names, role, given) for role in ("item", "label"))
        if len(asked) != len(answered):
            raise table.lacking("label for each item", "Name as many of one as of the other.")
        places = list(zip(asked, answered, strict=True))
        name = " or ".join(str(table.spellings[key]) for key in mturk.columns_of(answered[0]))
        if "label" not in given and column_name(name) != "label":
            say(f"{table.rows.name}: the votes are taken from the column {name}.")
    return _Layout(
        places,
        worker=_columns(table, names, "worker", given)[0],
        status=key_of(names, "assignmentstatus status estado"),
        reject=key_of(names, "reject rejected"),
        assignment=names.get("assignmentid"),
        facts=keys_of(names, FACTS),
    )


def _votes(cells: dict[Any, Cells], layout: _Layout) -> Columns:
    """One for each place of each row, filled in or not."""

    def facts(own: tuple[str, ...]) -> Facts:
        return tuple(zip(layout.facts, own, strict=True))

    count = len(workers := cells[layout.worker])
    told = zip(*(cells[key] for key in layout.facts.values()), strict=True)
    states = mapped(_state, cells[layout.status], "U1")
    rows = {
        "row": np.arange(count),
        "worker": mapped(_id, workers),
        "assignment": cells[layout.assignment],
        "rejected": (states == "r") | mapped(is_set, cells[layout.reject], bool),
        "skipped": states == "s",
        "facts": mapped(facts, told if layout.facts else [()] * count),
    }
    asked = [mapped(_id, cells[item]) for item, _ in layout.places]
    answers = [mturk.answers_in(cells, answer) for _, answer in layout.places]
    votes = {name: column.repeat(len(layout.places)) for name, column in rows.items()}
    return votes | {"item": np.ravel(asked, order="F"), "label": np.ravel(answers, order="F")}


def _state(status: str) -> str:
    """The initial of "rejected" or of "skipped", or nothing."""
    status = status.lower()
    return status[0] if status.startswith(("reject", "rechaz")) or status == "skipped" else ""


def _id(cell: str) -> str:
    """A table with an empty row comes out of pandas with 1.0 for 1."""
    return cell[:-2] if cell.endswith(".0") and cell[:-2].isdecimal() else cell


def _columns(table: Table, names: Names, role: str, given: dict[str, list[str]]) -> list[Any]:
    usual = [name for name in USUAL[role].split() if name in names]
    # The other one may be the item's own label, or a model's score.
    if role == "label" and role not in given and usual[1:]:
        raise table.lacking("single column of votes", "Say which it is, with --label-column.")
    keys = [names.get(name) for name in given.get(role, usual[:1])]
    if None in keys or not keys:
        name = " and ".join(given.get(role, [role]))
        raise table.lacking(f"column {name}", f"Give the name in its header with --{role}-column.")
    return keys


def _rows(path: Path) -> RowFile:
    rows = RowFile(path)
    if rows.format == "jsonl":
        with TextFile(path) as file:
            if file.read(1000).lstrip("\ufeff \t\r\n").startswith("["):
                return label_studio.Export(path, USUAL["label"].split())
    return rows

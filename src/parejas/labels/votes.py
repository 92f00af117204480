"""Reads votes as they were cast: from a plain table, Mechanical Turk or Label Studio."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from parejas.corpus.formats.fields import column_name
from parejas.corpus.text import TextFile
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


class Cast(NamedTuple):
    where: str
    item: str
    worker: str
    label: str
    rejected: bool
    assignment: str
    facts: dict[str, str]


def read_votes(
    path: Path,
    settings: Settings,
    problems: Problems,
    left_out: Counter[str],
    say: Callable[[str], None],
) -> Iterator[Cast]:
    given = {
        role: list(map(column_name, name.split(",")))
        for role in USUAL
        if (name := getattr(settings, f"{role}_column"))
    }

    def is_header(names: Names) -> bool:
        known = (names.keys() & given.get(role, USUAL[role].split()) for role in USUAL)
        return sum(map(bool, known)) > 1 or mturk.is_results(names)

    table = Table(_rows(path), is_header)
    names = table.names
    if mturk.is_results(names):
        names = mturk.plain_names(names, USUAL["label"].split())
    places = [] if given.keys() & {"item", "label"} else mturk.places_in(names)
    if not places:
        asked, answered = (_columns(table, names, role, given) for role in ("item", "label"))
        if len(asked) != len(answered):
            raise table.lacking("label for each item", "Name as many of one as of the other.")
        places = list(zip(asked, answered, strict=True))
        if "label" not in given and column_name(name := table.spellings[answered[0]]) != "label":
            say(f"{path}: the votes are taken from the column {name}.")
    worker = _columns(table, names, "worker", given)[0]
    status = key_of(names, "assignmentstatus status estado")
    reject, assignment = key_of(names, "reject rejected"), names.get("assignmentid")
    facts = keys_of(names, FACTS)

    for row, cells in table.filled_rows(problems):
        where, who, state = (
            table.rows.where(row),
            _id(cells.get(worker, "")),
            cells.get(status, "").lower(),
        )
        rejected = state.startswith(("reject", "rechaz")) or is_set(cells.get(reject, ""))
        rest = rejected, cells.get(assignment, ""), {r: cells.get(k, "") for r, k in facts.items()}
        for asks, answer in places:
            cast = Cast(
                where, _id(cells.get(asks, "")), who, mturk.answer_in(cells.get(answer, "")), *rest
            )
            if len(places) > 1 and not cast.label and cast.item in ("", mturk.BLANK):
                continue
            if state == "skipped" or (not cast.label and (rejected or not who)):
                left_out["the task was not answered"] += 1
            elif cast.item and who and cast.label:
                yield cast
            else:
                problems.add(where, f"the {Cast._fields[cast.index('')]} is missing")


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

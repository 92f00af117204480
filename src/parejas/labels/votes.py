"""Reads votes as they were cast: from a plain table, Mechanical Turk or Label Studio."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from parejas.corpus.formats.fields import column_name
from parejas.corpus.text import TextFile
from parejas.evaluation.columns import Names, Table, key_of
from parejas.evaluation.problems import Problems
from parejas.evaluation.rows import RowFile
from parejas.labels import items, label_studio, mturk
from parejas.labels.settings import Settings

USUAL = {
    "item": "item itemid pairid task taskid hitid id",
    "worker": "worker workerid annotator annotatorid rater coder anotador trabajador",
    "label": "label vote answer score rating etiqueta voto respuesta",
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
    facts: dict[str, str]


def read_votes(
    path: Path, settings: Settings, problems: Problems, left_out: Counter[str]
) -> Iterator[Cast]:
    given = {role: getattr(settings, f"{role}_column") for role in USUAL}
    wanted = {
        role: " ".join(map(column_name, name.split(","))) if name else USUAL[role]
        for role, name in given.items()
    }

    def is_header(names: Names) -> bool:
        return sum(key_of(names, usual) is not None for usual in wanted.values()) > 1 or (
            mturk.is_results(names)
        )

    table = Table(_rows(path), is_header)
    names = table.names
    if mturk.is_results(names):
        inputs = {n.removeprefix("input"): key for n, key in names.items() if n.startswith("input")}
        answers = [key for name, key in names.items() if name.startswith("answer")]
        # A label among the inputs is the requester's, and no vote.
        names = {n: key for n, key in inputs.items() if n not in USUAL["label"].split()} | names
        if len(answers) == 1 or "answerlabel" in names:
            names["label"] = names.get("answerlabel", answers[0])

    def columns(role: str) -> list[Any]:
        keys = [
            key_of(names, own) for own in (wanted[role].split() if given[role] else [wanted[role]])
        ]
        if None in keys:
            raise table.lacking(
                f"column {given[role] or role}",
                f"Give the name in its header with --{role}-column.",
            )
        return keys

    places = [] if given["item"] or given["label"] else mturk.places_in(names)
    if not places:
        asked, answered = columns("item"), columns("label")
        if len(asked) != len(answered):
            raise table.lacking("label for each item", "Name as many of one as of the other.")
        places = list(zip(asked, answered, strict=True))
    worker, status = columns("worker")[0], key_of(names, "assignmentstatus status")
    facts = {role: key for role in FACTS if (key := key_of(names, FACTS[role])) is not None}

    for row, cells in table.filled_rows(problems):
        where = table.rows.where(row)
        state = cells.get(status, "").lower()
        rejected = state == "rejected" or names.get("reject") in cells
        about = {role: cells[key] for role, key in facts.items() if key in cells}
        for asks, answer in places:
            cast = Cast(
                where,
                cells.get(asks, ""),
                cells.get(worker, ""),
                cells.get(answer, ""),
                rejected,
                about,
            )
            if len(places) > 1 and not cast.label and cast.item in ("", mturk.BLANK):
                continue
            if not cast.label and (rejected or state == "skipped" or not cast.worker):
                left_out["the task was not answered"] += 1
            elif all(cast[1:4]):
                yield cast
            else:
                problems.add(where, f"the {Cast._fields[cast.index('')]} is missing")


def _rows(path: Path) -> RowFile:
    rows = RowFile(path)
    if rows.format == "jsonl":
        with TextFile(path) as file:
            if file.read(1000).lstrip("\ufeff \t\r\n").startswith("["):
                return label_studio.Export(path)
    return rows

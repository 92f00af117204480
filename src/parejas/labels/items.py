"""The pairs that people are to label, and the gold pairs that test them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from parejas.errors import InputError
from parejas.evaluation.columns import Table, key_of
from parejas.evaluation.labelled import read_labelled
from parejas.evaluation.pairs import PairFile
from parejas.evaluation.problems import Problems
from parejas.evaluation.rows import RowFile, as_number, filled
from parejas.ids import content_id
from parejas.labels.schemes import ENTAILMENT, SIMILARITY, Label, Scheme
from parejas.lexical import phrases

MOST_DISSENT = {"dissent": 0.25, "deviation": 0.75}
ROUNDED = "a spreadsheet has rounded the item's id. Import that column as text"
ID_NAMES = "item itemid pairid id"
# What an item carries into the gold file. A model's score is not among it.
ROLES = {role: phrases.ROLES[role] for role in ("tags1", "tags2", "split")} | {"dataset": "dataset"}


@dataclass(frozen=True, slots=True)
class Item:
    id: str
    text1: str = ""
    text2: str = ""
    tags1: str = ""
    tags2: str = ""
    dataset: str = ""
    split: str = ""
    gold: Label | None = None
    control: bool = False

    @property
    def texts(self) -> frozenset[str]:
        return frozenset((self.text1.casefold(), self.text2.casefold()))


def is_rounded(id: str) -> bool:
    """As 1.23457E+15, which several ids may have become."""
    return "+" in id and bool(re.fullmatch(r"\d([.,]\d+)?[Ee]\+\d+", id))


def read_items(
    paths: list[Path], columns: Sequence[str], scheme: Scheme | None
) -> tuple[list[Item], Scheme]:
    """Without a `scheme`, short texts are phrases and long ones are sentences."""
    items: dict[str, tuple[str, Item]] = {}
    problems = Problems()
    for path in paths:
        file = PairFile(RowFile(path), columns)
        names = file.columns
        keys = {role: key_of(names, usual) for role, usual in (ROLES | {"id": ID_NAMES}).items()}
        scheme = scheme or next((s for s in (SIMILARITY, ENTAILMENT) if s.texts[0] in names), None)
        for row, pair in file:
            if pair:
                cells = filled(row)
                own = {role: str(cells.get(key, "")).strip() for role, key in keys.items()}
                own["id"] = own["id"] or content_id(*pair, *own.values())
                item = Item(text1=pair[0], text2=pair[1], gold=None, control=False, **own)
                where = file.rows.where(row)
                if is_rounded(item.id):
                    problems.add(where, ROUNDED)
                elif item.id in items:
                    problems.add(where, f"the item {item.id[:40]} is also at {items[item.id][0]}")
                items.setdefault(item.id, (where, item))
    problems.settle()
    found = [item for _, item in items.values()]
    if not scheme:
        short = sum(len(f"{item.text1} {item.text2}".split()) <= 6 for item in found)
        scheme = ENTAILMENT if short > len(found) / 2 else SIMILARITY
    return found, scheme


def read_controls(
    paths: list[Path], scheme: Scheme, scale: float, say: Callable[[str], None]
) -> list[Item]:
    golds: list[tuple[str, str, str, str, Label]]
    if scheme is SIMILARITY:
        sets = read_labelled(paths, scale)
        golds = [(*p, "", "", g) for own in sets for p, g in zip(own.pairs, own.gold, strict=True)]
    else:
        golds = [pair[:5] for pair in phrases.read_files(paths, True, None, say)]
    controls = [
        Item(content_id("control", one, two), one, two, tags1, tags2, gold=gold, control=True)
        for one, two, tags1, tags2, gold in golds
    ]
    if paths and not controls:
        raise InputError(f"{paths[0]} holds no labelled pair to serve as a control.")
    disputed = {texts for path in paths if path.is_file() for texts in _disputed(path)}
    sound = {control.texts: control for control in controls if control.texts not in disputed}
    if disputed:
        say(f"{len(disputed):,} gold pairs were disputed by their annotators, and are no controls.")
    return list(sound.values())


def _disputed(path: Path) -> Iterator[frozenset[str]]:
    """In a gold file of ours. A careful person could well disagree with these."""
    table = Table(RowFile(path), lambda names: "votes" in names)
    bars = {table.names[name]: most for name, most in MOST_DISSENT.items() if name in table.names}
    for row, pair in PairFile(table.rows) if bars else ():
        if pair and any((as_number(row.cells.get(key)) or 0) > most for key, most in bars.items()):
            yield Item("", *pair).texts

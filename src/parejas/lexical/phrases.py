"""Reads pairs of phrases, with or without their labels."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from parejas.corpus.cleaning import normalise
from parejas.errors import InputError
from parejas.evaluation.columns import Names, Table, key_of, keys_of
from parejas.evaluation.pairs import texts_in
from parejas.evaluation.problems import Problems
from parejas.evaluation.rows import MAX_TITLE_ROWS, RowFile, filled
from parejas.lexical.relations import RELATIONS, relation_named

MAX_CHARACTERS = 200
ROLES = {
    "first": "phrase1 phrasea word1 worda w1 frase1 palabra1 text1 phrase text premise",
    "second": "phrase2 phraseb word2 wordb w2 frase2 palabra2 text2 paraphrase hypothesis",
    "label": "label majoritylabel gold relation etiqueta relacion",
    "tags1": "tags1 tag1 pos1",
    "tags2": "tags2 tag2 pos2",
    "split": "split particion",
}
_ARTICLES = frozenset(["a", "an", "the", "el", "la", "los", "las", "un", "una", "unos", "unas"])


class PhrasePair(NamedTuple):
    first: str
    second: str
    tags1: str = ""
    tags2: str = ""
    label: str = ""
    split: str = ""

    def swapped(self) -> PhrasePair:
        """Without its label."""
        return PhrasePair(self.second, self.first, self.tags2, self.tags1)

    def lowered(self) -> PhrasePair:
        """As the classifier reads it: in lower case, as PPDB is, and without its label."""
        return PhrasePair(self.first.lower(), self.second.lower(), self.tags1, self.tags2)

    @property
    def key(self) -> frozenset[str]:
        """What a pair shares with its reverse."""
        return frozenset((self.first.lower(), self.second.lower()))


def bare(phrase: str) -> list[str]:
    """Its words in lower case, without articles or punctuation, unless it has nothing else."""
    words = re.findall(r"'s\b|\w+(?:[-.]\w+)*", phrase.lower()) or [phrase]
    return [word for word in words if word not in _ARTICLES] or words


def fault_of(first: str, second: str) -> str:
    if not first or not second:
        return f"the {'second' if first else 'first'} phrase is missing"
    if max(len(first), len(second)) > MAX_CHARACTERS:
        return f"a phrase passes the limit of {MAX_CHARACTERS} characters"
    return ""


def checked_pairs(pairs: Iterable[object]) -> list[PhrasePair]:
    """From a program: two phrases, and perhaps the tags of each."""
    checked = []
    for number, pair in enumerate(pairs, 1):
        texts = texts_in(pair, [2, 4], "phrases", f"Pair {number}")
        checked.append(PhrasePair(*map(normalise, texts)))
        if fault := fault_of(*checked[-1][:2]):
            raise InputError(f"Pair {number}: {fault}.")
    return checked


def read_files(
    paths: Iterable[Path], labelled: bool, skip_bad: bool | None, say: Callable[[str], None]
) -> list[PhrasePair]:
    problems, pairs = Problems(skip_bad), list[PhrasePair]()
    for path in paths:
        table = Table(RowFile(path), _is_header)
        titles = [len(filled(row)) == 1 for row in table.sample[: MAX_TITLE_ROWS + 1]]
        if not table.names and titles[0] and not all(titles):
            say(f"{table.rows.where(table.sample[0])} is taken for a title.")
            table.sample = table.sample[titles.index(False) :]
        pairs += _pairs(table, problems, labelled).values()
    problems.settle(say)
    return pairs


def lines_of(rows: RowFile) -> tuple[list[PhrasePair | None], int | None]:
    """The pair of each row that has one, so that answers stay in line, and the header's place."""
    table, problems = Table(rows, _is_header), Problems()
    pairs = _pairs(table, problems, labelled=False)
    problems.settle()
    lines = [row.line for row in table.rows]
    return list(map(pairs.get, lines)), lines.index(table.header.line) if table.header else None


def _pairs(table: Table, problems: Problems, labelled: bool) -> dict[int, PhrasePair]:
    """By line. Without a header, the columns are the two phrases and then the label."""
    keys = keys_of(table.names, ROLES) if table.names else {"first": 0, "second": 1, "label": 2}
    if table.names and not _is_header(table.names):
        raise table.lacking("columns phrase1 and phrase2", "Rename the two that hold the phrases.")
    wide = [row.cells[0] for row in table.sample[-20:] if len(filled(row)) > 2 and not table.names]
    if wide and sum(cell.strip()[-1:].isdigit() for cell in wide) >= len(table.sample[-20:]) / 2:
        raise table.lacking("header, and starts with ids", "Name the columns phrase1 and phrase2.")
    if labelled and "label" not in keys:
        raise table.lacking("column label", "Rename the one that holds the relation.")
    pairs = {}
    for row, cells in table.filled_rows(problems):
        own = {role: normalise(cells.get(key, "")) for role, key in keys.items()}
        name, where = own.pop("label", ""), table.rows.where(row)
        label = relation_named(name) if labelled else ""
        if fault := fault_of(own["first"], own["second"]):
            separator = "a tab" if table.rows.separator == "\t" else repr(table.rows.separator)
            problems.add(where, f"{fault}. A row has two phrases, with {separator} between them")
        elif label is None:
            problems.add(where, f"{name[:40]!r} is not one of the labels {', '.join(RELATIONS)}")
        else:
            split = own.pop("split", "").lower()
            pairs[row.line] = PhrasePair(**own, label=label, split=split)
    return pairs


def _is_header(names: Names) -> bool:
    return all(key_of(names, ROLES[role]) is not None for role in ("first", "second"))

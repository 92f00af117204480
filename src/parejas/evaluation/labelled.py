"""Reads pairs with their gold scores: one table, or a file of pairs and a file of gold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from parejas.errors import InputError
from parejas.evaluation.answers import Answers, checked_score, read_answers, score_column
from parejas.evaluation.columns import is_held_out
from parejas.evaluation.matching import beside_gold
from parejas.evaluation.output import set_name
from parejas.evaluation.pairs import Pair, PairFile
from parejas.evaluation.rows import RowFile, as_number, filled


@dataclass(frozen=True)
class Labelled:
    name: str
    lines: list[int]
    pairs: list[Pair]
    gold: list[float]
    unscored: int
    splits: list[str] = field(default_factory=list)  # of each pair, if its table has them

    def for_fitting(self, say: Callable[[str], None]) -> Labelled:
        rows = [row for row, split in enumerate(self.splits) if not is_held_out(split)]
        if len(rows) == len(self.splits):
            return self
        if not rows:
            raise InputError(f"Every pair of {self.name} is in a dev or test split.")
        say(f"{self.name}: {len(self.splits) - len(rows):,} pairs of dev or test splits stay out.")
        columns: dict[str, list[Any]] = {
            name: [getattr(self, name)[row] for row in rows] for name in ("lines", "pairs", "gold")
        }
        return Labelled(self.name, unscored=self.unscored, **columns)


def task_file(path: Path, kind: str) -> Path:
    """For STS.gs.NAME.txt or STS.input.NAME.txt, the file of `kind` beside it."""
    for other in ("gs", "input"):
        path = path.with_name(path.name.replace(f".{other}.", f".{kind}.", 1))
    return path


def read_labelled(paths: Sequence[Path], scale: float) -> list[Labelled]:
    """A path is a table with scores, a file of pairs before its gold, or a folder of task files."""
    waiting: list[Path] = []
    for path in paths:
        inside = sorted(path.glob("*.gs.*")) if path.is_dir() else [path]
        if not inside:
            raise InputError(f"{path} holds no file named like STS.gs.NAME.txt.")
        for member in inside:
            pairs, gold = task_file(member, "input"), task_file(member, "gs")
            if pairs == gold or not (pairs.exists() and gold.exists()):
                waiting.append(member)
            elif pairs not in waiting:  # A glob names both files of a set.
                waiting.append(pairs)
    sets = []
    while waiting:
        path = waiting.pop(0)
        file = PairFile(RowFile(path))
        gold = task_file(path, "gs")
        if gold != path and gold.exists():
            sets.append(with_gold(file, read_answers(gold, scale, system=False)))
        elif (key := _score_key(file)) is not None:
            sets.append(_from_table(file, key, scale))
        elif waiting:
            sets.append(with_gold(file, read_answers(waiting.pop(0), scale, system=False)))
        else:
            raise InputError(
                f'{path} has no "score" column. Add one, or name its file of gold scores after it.'
            )
    return sets


def with_gold(file: PairFile, gold: Answers) -> Labelled:
    items = [(row.line, pair) for row, pair in file]
    heading = sum(line < file.sample[0].line for line, _ in items)
    lines, scores, pairs = zip(*beside_gold(gold, file.rows.name, items, heading), strict=True)
    unscored = sum(pair is not None for _, pair in items) - len(pairs)
    name = set_name(file.rows.path)
    return Labelled(name, list(lines), list(pairs), list(scores), unscored)


def _score_key(file: PairFile) -> Any:
    if file.names:
        return score_column(file.names)
    others = {key for row in file.sample for key in filled(row)} - set(file.keys)
    cells = {key: [filled(row).get(key, 0) for row in file.sample] for key in others}
    scores = [k for k, column in cells.items() if all(as_number(c) is not None for c in column)]
    return scores[0] if len(scores) == 1 else None


def _from_table(file: PairFile, key: Any, scale: float) -> Labelled:
    rows, split = [(row, pair) for row, pair in file if pair], file.columns.get("split")
    scored = [(row, pair) for row, pair in rows if key in filled(row)]
    if not scored:
        raise InputError(f"{file.rows.name} has no pair with a score.")
    return Labelled(
        name=set_name(file.rows.path),
        lines=[row.line for row, _ in scored],
        pairs=[pair for _, pair in scored],
        gold=[
            checked_score(r.cells[key], scale, file.rows.where(r), "--gold-scale")
            for r, _ in scored
        ],
        unscored=len(rows) - len(scored),
        splits=[str(row.cells.get(split, "")) for row, _ in scored],
    )

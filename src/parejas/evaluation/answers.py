"""Reads files of scores: gold, and a system's answers. A line's place is what ties it to a pair."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from parejas.corpus.formats.fields import column_name
from parejas.errors import InputError
from parejas.evaluation.rows import MAX_TITLE_ROWS, Row, RowFile, as_number, filled, narrowest

_GOLD = "gold|gs|goldscore"
_SCORE = "score", "similarity|similitud", "puntuacion|nota", "label"
_NO_NUMBER = re.compile(r"[+-]?(nan|inf(inity)?|n/?a|null|none)|#.*[!?]|[\d\W]+", re.IGNORECASE)


class Answer(NamedTuple):
    line: int
    score: float | None  # on the 0-4 scale; None for a line without one
    confidence: float | None


@dataclass(frozen=True)
class Answers:
    name: str
    lines: list[Answer]
    heading: int  # how many of the first lines are a title or a header, with their empty lines


def score_column(names: dict[Any, Any], system: bool = False) -> Any:
    """The key of the column of scores. `parejas score` puts its own beside a table's gold."""
    return _column(names, *((r"parejasscore\d*", "prediction") if system else (_GOLD,)), *_SCORE)


def _column(names: dict[Any, Any], *patterns: str) -> Any:
    """The last column that fits the first pattern that any fits."""
    keys = (k for p in patterns for k in reversed(names) if re.fullmatch(p, column_name(names[k])))
    return next(keys, None)


def checked_score(cell: object, scale: float, where: str, option: str) -> float:
    """The score in a cell, brought to the 0-4 scale."""
    score = as_number(cell)
    if score is None:
        raise InputError(f"{where}: expected a score, and found {str(cell)[:60]!r}.")
    if not 0 <= score <= scale:
        advice = f" For scores from 0 to 5, give {option} 5." if scale < score <= 5 else ""
        raise InputError(f"{where}: the score {score:g} is not between 0 and {scale:g}.{advice}")
    return score * 4 / scale


def read_answers(path: Path, scale: float, system: bool) -> Answers:
    file = RowFile(path)
    sample = file.sample()
    names = {key: key for row in sample for key in row.cells} if file.named else {}
    heading, header = 0, None
    if not file.named:
        for row in sample[: MAX_TITLE_ROWS + 1]:
            cells = [_cells(row).get(0, ""), *filled(row).values()]
            if any(as_number(c) is not None or _NO_NUMBER.fullmatch(c) for c in cells):
                break
            names, heading, header = filled(row), row.line, row
    score_key = score_column(names, system)
    confidence_key = _column(names, r"parejasconfidence\d*", "conf.*") if system else None
    if score_key is None and file.named:
        raise InputError(f'{path} has no "score" field. It has: {", ".join(names)[:200]}')

    usual = narrowest([row for row in sample if row.line > heading] or sample)

    def answers() -> Iterator[Answer]:
        for row in file:
            where, cells = file.where(row), filled(row)
            if row.line <= heading:
                cells = {}
            elif score_key is None:
                cells = _cells(row)
                _require_width(cells, where, system)
            elif header:
                file.require_fit(row, header, usual)
            score = cells.get(0 if score_key is None else score_key)
            confidence = cells.get(1 if score_key is None else confidence_key)
            option = "--system-scale" if system else "--gold-scale"
            yield Answer(
                row.line,
                None if score is None else checked_score(score, scale, where, option),
                None if confidence is None else _checked_confidence(confidence, where),
            )

    lines = list(answers())
    first = next((i for i, answer in enumerate(lines) if answer.score is not None), None)
    if first is None:
        raise InputError(f"{path}, line {sample[0].line}: expected a score, and the file has none.")
    # Empty lines at the top of gold are pairs that were not scored.
    return Answers(str(path), lines, sum(a.line <= heading for a in lines) if not system else first)


def _cells(row: Row) -> dict[int, str]:
    """Without a header, spaces and semicolons separate numbers too."""
    return dict(enumerate(re.findall(r'[^\s;"]+', " ".join(row.cells.values()))))


def _require_width(cells: dict[int, str], where: str, system: bool) -> None:
    if len(cells) > 1 + system:
        expected = "a score and perhaps a confidence" if system else "one score"
        raise InputError(
            f"{where}: expected {expected}, and found {' '.join(cells.values())[:60]!r}. "
            'In a file with other columns, a header must call one of them "score".'
        )


def _checked_confidence(cell: object, where: str) -> float:
    confidence = as_number(cell)
    if confidence is None or not 0 <= confidence <= 100:
        raise InputError(f"{where}: the confidence {str(cell)[:60]!r} is not from 0 to 100.")
    return confidence

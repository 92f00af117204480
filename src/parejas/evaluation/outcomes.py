"""Joins gold with a system's scores."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from parejas.errors import InputError
from parejas.evaluation.answers import read_answers
from parejas.evaluation.figures import Outcome, require_variety
from parejas.evaluation.labelled import Labelled, task_file, with_gold
from parejas.evaluation.matching import beside_gold
from parejas.evaluation.output import set_name
from parejas.evaluation.pairs import PairFile
from parejas.evaluation.rows import RowFile


def read_outcome(
    gold_path: Path,
    system_path: Path,
    pairs_path: Path | None,
    scales: tuple[float, float],
    say: Callable[[str], None],
) -> Outcome:
    """Without `pairs_path`, the sentences come from the task's input file or from gold's table."""
    gold = read_answers(gold_path, scales[0], system=False)
    system = read_answers(system_path, scales[1], system=True)
    items = [(answer.line, None if answer.score is None else answer) for answer in system.lines]
    lines, scores, answers = zip(
        *beside_gold(gold, system.name, items, system.heading), strict=True
    )
    require_variety(scores, gold.name)
    require_variety([answer.score for answer in answers], system.name)
    for file, heading in ((gold, gold.heading), (system, system.heading)):
        if heading:
            say(f"{file.name}: the scores start on line {file.lines[heading - 1].line + 1}.")
    confidences = np.array([answer.confidence for answer in answers], dtype=float)
    if 0 < (lacking := int(np.isnan(confidences).sum())) < len(answers):
        say(f"{system.name}: {lacking:,} lines have no confidence, and weigh as 100.")

    try:
        pairs = with_gold(
            PairFile(RowFile(pairs_path or task_file(gold_path, "input"))), gold
        ).pairs
    except InputError:
        if pairs_path:
            raise
        pairs = None  # The figures need no sentences, and the page says that it has none.
    return Outcome(
        name=set_name(gold_path),
        lines=lines,
        gold=np.array(scores),
        scores=np.array([answer.score for answer in answers]),
        confidences=confidences,
        pairs=pairs,
        unscored=sum(answer.score is not None for answer in system.lines) - len(lines),
    )


def outcome_of(labelled: Labelled, results: Sequence[tuple[float, float | None]]) -> Outcome:
    """`results` has the score and the confidence of each pair."""
    scores, confidences = np.array(results, dtype=float).T
    require_variety(labelled.gold, f"The gold of {labelled.name}")
    require_variety(scores, f"On {labelled.name}, the scorer")
    gold = np.array(labelled.gold)
    return Outcome(
        labelled.name, labelled.lines, gold, scores, confidences, labelled.pairs, labelled.unscored
    )

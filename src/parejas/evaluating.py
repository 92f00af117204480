"""Evaluates a user's files of gold and answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from parejas.errors import InputError
from parejas.evaluation.figures import Evaluation, evaluate
from parejas.evaluation.outcomes import read_outcome
from parejas.store.atomic import require_folder, write_text
lazy from parejas.report.page import render_evaluation


@dataclass(frozen=True)
class Request:
    sets: Sequence[tuple[Path, Path]]  # gold, and the system's answers
    against: Sequence[Path]
    pairs: Sequence[Path]
    scales: tuple[float, float]  # of gold, and of the answers
    report: Path | None


def evaluate_files(request: Request, say: Callable[[str], None]) -> Evaluation:
    count = len(request.sets)
    if not count:
        raise InputError("Name at least one file of gold and one of answers.")
    for option, given in {"--against": request.against, "--pairs": request.pairs}.items():
        if given and len(given) != count:
            raise InputError(f"{option} needs one file for each set, and there are {count}.")
    if request.report and request.report.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--report needs a name that ends in .html, and got {request.report}.")
    if request.report:
        require_folder(request.report.parent)
    golds, systems = zip(*request.sets, strict=True)
    pairs: list[Path | None] = [*request.pairs] or [None] * count
    own, others = (
        [
            read_outcome(*files, request.scales, say)
            for files in zip(golds, side, pairs, strict=False)
        ]
        for side in (systems, request.against)
    )
    evaluation = evaluate(own, others)
    if request.report:
        write_text(request.report, render_evaluation(evaluation))
    return evaluation

"""The calls that score given pairs, evaluate scores, and fit scorers."""

import os
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Unpack

from parejas.api.arguments import Cluster, Scale, Where, as_names, as_path, as_paths
from parejas.loading import load_prefect
lazy from parejas import evaluating, fitting, scoring
lazy from parejas.evaluation.figures import Evaluation
lazy from parejas.evaluation.labelled import read_labelled
lazy from parejas.evaluation.pairs import checked_pair
lazy from parejas.evaluation.rows import Format
lazy from parejas.flows.evaluation import evaluate_in_flow
lazy from parejas.flows.services import Workers
lazy from parejas.progress import Progress
lazy from parejas.similarity.calibration import Calibration
lazy from parejas.similarity.models import DEFAULT_MODEL
lazy from parejas.similarity.scorer import Score, load_scorer


def score(
    pairs: Iterable[Sequence[str]], *, scorer: Where = "fast", model: Where | None = None
) -> list[Score]:
    """A `(score, confidence)` for each pair of sentences, in order. It starts no cluster.

    `scorer` is "fast", "accurate", "lexical" or a folder from `fit`.
    """
    checked = [checked_pair(pair, f"Pair {number}") for number, pair in enumerate(pairs, 1)]
    loaded = load_scorer(os.fspath(scorer), os.fspath(model) if model else None)
    return list(scoring.score_here(loaded, checked))


def score_files(
    files: Where | Iterable[Where],
    out: Where | None = None,
    *,
    scorers: Where | Iterable[Where] = "fast",
    model: Where | None = None,
    columns: Sequence[str] = (),
    format: Format | None = None,
    progress: bool = True,
    **where: Unpack[Cluster],
) -> list[Path]:
    """Score files of pairs into the folder `out`, or to standard output. Returns the new files."""
    name = os.fspath(model) if model else None
    request = scoring.Request(
        as_paths(files),
        as_path(out),
        as_names(scorers),
        name,
        columns,
        format,
        Workers(**where).checked(),
    )
    return scoring.score_files(request, Progress(progress))


def evaluate(
    sets: Iterable[tuple[Where, Where]],
    *,
    against: Where | Iterable[Where] = (),
    pairs: Where | Iterable[Where] = (),
    gold_scale: Scale = 4,
    system_scale: Scale = 4,
    report: Where | None = None,
    flow: bool = False,
    progress: bool = True,
) -> Evaluation:
    """Compare the answers with the gold of each `(gold, answers)`, which are files.

    `against` has another system's answers for each set, and `pairs` each set's sentences.
    """
    files = [(gold, system) for gold, system in map(as_paths, sets)]
    scales = gold_scale, system_scale
    request = evaluating.Request(files, as_paths(against), as_paths(pairs), scales, as_path(report))
    work = partial(evaluating.evaluate_files, request, Progress(progress).say)
    if not flow:
        return work()
    load_prefect()
    return evaluate_in_flow(work, [str(file) for couple in files for file in couple])


def fit(
    sets: Where | Iterable[Where],
    out: Where,
    *,
    models: Where | Iterable[Where] | None = None,
    judge: Where | None = None,
    gold_scale: Scale = 4,
    paraphrases: Where | Iterable[Where] = (),
    paraphrase_weight: float = 0.65,
    auxiliary: Where | Iterable[Where] = (),
    auxiliary_scale: Scale = 4,
    auxiliary_weight: float = 0.35,
    progress: bool = True,
) -> Calibration:
    """Fit a scorer to labelled pairs, and write it to the folder `out`.

    Without `models` it is for the default model. The result has the `cross_validated` figures.
    """
    request = fitting.Request(
        sets=read_labelled(as_paths(sets), gold_scale),
        paraphrases=as_paths(paraphrases),
        auxiliary=read_labelled(as_paths(auxiliary), auxiliary_scale),
        models=as_names(DEFAULT_MODEL if models is None else models),
        judge=os.fspath(judge) if judge else None,
        paraphrase_weight=paraphrase_weight,
        auxiliary_weight=auxiliary_weight,
    )
    return fitting.fit_into(as_paths(out)[0], request, Progress(progress).say)

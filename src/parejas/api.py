"""The Python API. Heavy libraries load only when a function is called."""

import os
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

if TYPE_CHECKING:
    from parejas.evaluation.figures import Evaluation
    from parejas.evaluation.rows import Format
    from parejas.report.figures import Report
    from parejas.similarity.calibration import Calibration
    from parejas.similarity.scorer import Score

Where = str | os.PathLike[str]
Scale = Literal[4, 5]


class Options(TypedDict, total=False):
    """The fields of `parejas.settings.Settings`."""

    scorer: Where
    model: Where | None
    rescore: Where | None
    gold: Where | Iterable[Where]
    gold_scale: Scale
    min_score: float
    recall: float
    exhaustive: bool
    same_document: bool
    different_outlets: bool
    window_days: int | None
    text_field: str
    workers: int | None


def mine(
    corpora: Where | Iterable[Where],
    out: Where,
    *,
    against: Where | Iterable[Where] = (),
    config: Where | None = None,
    progress: bool = True,
    **settings: Unpack[Options],
) -> "Report":
    """Mine scored pairs from `corpora` into the folder `out`, and return the report's figures.

    With `against`, each pair has one sentence from `corpora` and one from `against`. Settings given
    here override those of the TOML file `config`. Bad input raises `parejas.InputError`.
    """
    from parejas.flows.run import mine_into
    from parejas.progress import Progress
    from parejas.settings import load_settings

    given: dict[str, Any] = {
        name: os.fspath(value) if isinstance(value, os.PathLike) else value
        for name, value in settings.items()
    }
    if "gold" in settings:
        given["gold"] = _names(settings["gold"])
    chosen = load_settings(_path(config), given)
    return mine_into(_paths(out)[0], _paths(corpora), _paths(against), chosen, Progress(progress))


def score(
    pairs: Iterable[Sequence[str]], *, scorer: Where = "fast", model: Where | None = None
) -> list["Score"]:
    """A `(score, confidence)` for each pair of sentences, in order. It starts no cluster.

    `scorer` is "fast", "accurate", "lexical" or a folder from `fit`.
    """
    from parejas.evaluation.pairs import checked_pair
    from parejas.scoring import score_here
    from parejas.similarity.scorer import load_scorer

    checked = [checked_pair(pair, f"Pair {number}") for number, pair in enumerate(pairs, 1)]
    loaded = load_scorer(os.fspath(scorer), os.fspath(model) if model else None)
    return list(score_here(loaded, checked))


def score_files(
    files: Where | Iterable[Where],
    out: Where | None = None,
    *,
    scorers: Where | Iterable[Where] = "fast",
    model: Where | None = None,
    columns: Sequence[str] = (),
    format: "Format | None" = None,
    workers: int | None = None,
    progress: bool = True,
) -> list[Path]:
    """Score files of pairs into the folder `out`, or to standard output. Returns the new files."""
    from parejas import scoring
    from parejas.progress import Progress

    name = os.fspath(model) if model else None
    request = scoring.Request(
        _paths(files), _path(out), _names(scorers), name, columns, format, workers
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
) -> "Evaluation":
    """Compare the answers with the gold of each `(gold, answers)`, which are files.

    `against` has another system's answers for each set, and `pairs` each set's sentences.
    """
    from parejas.evaluating import Request, evaluate_files
    from parejas.progress import Progress

    files = [(gold, system) for gold, system in map(_paths, sets)]
    scales = gold_scale, system_scale
    request = Request(files, _paths(against), _paths(pairs), scales, _path(report))
    work = partial(evaluate_files, request, Progress(progress).say)
    if not flow:
        return work()
    from parejas.flows.evaluation import evaluate_in_flow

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
) -> "Calibration":
    """Fit a scorer to labelled pairs, and write it to the folder `out`.

    Without `models` it is for the default model. The result has the `cross_validated` figures.
    """
    from parejas.evaluation.labelled import read_labelled
    from parejas.fitting import Request, fit_into
    from parejas.progress import Progress
    from parejas.similarity.models import DEFAULT_MODEL

    request = Request(
        sets=read_labelled(_paths(sets), gold_scale),
        paraphrases=_paths(paraphrases),
        auxiliary=read_labelled(_paths(auxiliary), auxiliary_scale),
        models=_names(DEFAULT_MODEL if models is None else models),
        judge=os.fspath(judge) if judge else None,
        paraphrase_weight=paraphrase_weight,
        auxiliary_weight=auxiliary_weight,
    )
    return fit_into(_paths(out)[0], request, Progress(progress).say)


def _names(given: Where | Iterable[Where]) -> list[str]:
    several = [given] if isinstance(given, str | os.PathLike) else given
    return [os.fspath(name) for name in several]


def _paths(given: Where | Iterable[Where]) -> list[Path]:
    return [Path(name).expanduser() for name in _names(given)]


def _path(given: Where | None) -> Path | None:
    return _paths(given)[0] if given else None

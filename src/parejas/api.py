"""The Python API. Heavy libraries load only when a function is called."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, Unpack

if TYPE_CHECKING:
    from parejas.report.figures import Report
    from parejas.scoring import Score

Where = str | os.PathLike[str]


class Options(TypedDict, total=False):
    """The fields of `parejas.settings.Settings`."""

    model: str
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

    chosen = load_settings(_paths(config)[0] if config else None, settings)
    return mine_into(_paths(out)[0], _paths(corpora), _paths(against), chosen, Progress(progress))


def score(pairs: Iterable[Sequence[str]], *, model: str | None = None) -> list["Score"]:
    """A `(score, confidence)` for each pair of sentences, in order. It starts no cluster."""
    from parejas.scoring import checked_pair, load_model, score_texts

    checked = [checked_pair(pair, f"Pair {number}") for number, pair in enumerate(pairs, 1)]
    return list(score_texts(load_model(model), checked)) if checked else []


def _paths(given: Where | Iterable[Where]) -> list[Path]:
    several = [given] if isinstance(given, str | os.PathLike) else given
    return [Path(path).expanduser() for path in several]

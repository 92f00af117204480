"""The figures of an evaluation: what `parejas evaluate --json` prints."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from pydantic import BaseModel

from parejas.arrays import Floats
from parejas.errors import InputError
from parejas.evaluation import metrics
from parejas.evaluation.pairs import Pair

WORST = 10
POINTS = 1500
Interval = tuple[float, float]  # 95%, by bootstrap


@dataclass(frozen=True)
class Outcome:
    """One system's answers for the scored lines of one set."""

    name: str
    lines: Sequence[int]
    gold: Floats
    scores: Floats
    confidences: Floats  # NaN where the system gave none
    pairs: Sequence[Pair] | None = None
    unscored: int = 0


class Miss(BaseModel):
    line: int
    gold: float
    score: float
    sentences: Pair | None


class SetFigures(BaseModel):
    name: str
    n: int
    unscored: int
    pearson: float
    weighted_pearson: float | None  # None if the confidences leave nothing to correlate
    spearman: float
    mae: float
    intervals: dict[str, Interval]
    precision: float | None  # of "3 or more"; None if no line qualifies
    recall: float | None
    worst: list[Miss]
    points: list[tuple[float, float]]  # gold and score, for a sample of a large set


class ConfidenceFigures(BaseModel):
    calibration_error: float
    brier: float
    best_constant_brier: float
    bins: list[tuple[float, float, int]]  # see `metrics.reliability`


class Comparison(BaseModel):
    """The system's size-weighted Pearson less another's, by paired bootstrap."""

    other_pearson: float
    difference: float
    interval: Interval
    p_value: float


class Evaluation(BaseModel):
    sets: list[SetFigures]
    mean_pearson: float
    size_weighted_pearson: float
    intervals: dict[str, Interval]
    confidence: ConfidenceFigures | None  # over all sets; None unless every line has one
    comparison: Comparison | None


def require_variety(values: Floats | Sequence[float], name: str) -> None:
    if len(values) < 2:
        raise InputError(f"{name} has one scored line, and a correlation needs two or more.")
    if np.ptp(values) < 1e-9:
        raise InputError(f"{name} gives every pair the same score, so it has no correlation.")


def evaluate(outcomes: Sequence[Outcome], others: Sequence[Outcome] = ()) -> Evaluation:
    """`others` has another system's answers for the same sets."""
    measures = {"pearson": metrics.pearson, "spearman": metrics.spearman}
    measures |= {"mae": metrics.mean_absolute_error}
    sets, pearsons = [], []
    for seed, outcome in enumerate(outcomes):
        draws = metrics.bootstrap(list(measures.values()), outcome.gold, outcome.scores, seed)
        sets.append(
            _set_figures(outcome, dict(zip(measures, map(metrics.interval, draws), strict=True)))
        )
        pearsons.append(draws[0])
    sizes = [figures.n for figures in sets]
    weighted = float(np.average([figures.pearson for figures in sets], weights=sizes))
    resampled = np.average(pearsons, 0, sizes)
    return Evaluation(
        sets=sets,
        mean_pearson=float(np.mean([figures.pearson for figures in sets])),
        size_weighted_pearson=weighted,
        intervals={
            "mean_pearson": metrics.interval(np.mean(pearsons, 0)),
            "size_weighted_pearson": metrics.interval(resampled),
        },
        confidence=_confidence(outcomes),
        comparison=_compare(weighted, resampled, others) if others else None,
    )


def _set_figures(outcome: Outcome, intervals: dict[str, Interval]) -> SetFigures:
    gold, scores = outcome.gold, outcome.scores
    weights = np.nan_to_num(outcome.confidences, nan=100)
    weighted = metrics.pearson(gold, scores, weights) if weights.any() else np.nan
    high_gold, high_score = gold >= metrics.HIGH - 1e-9, scores >= metrics.HIGH - 1e-9
    worst = np.argsort(-np.abs(gold - scores), kind="stable")[:WORST]
    drawn = np.random.default_rng(0).permutation(len(gold))[:POINTS]
    return SetFigures(
        name=outcome.name,
        n=len(gold),
        unscored=outcome.unscored,
        pearson=float(metrics.pearson(gold, scores)),
        weighted_pearson=None if np.isnan(weighted) else float(weighted),
        spearman=float(metrics.spearman(gold, scores)),
        mae=float(metrics.mean_absolute_error(gold, scores)),
        intervals=intervals,
        precision=metrics.share(high_gold[high_score]),
        recall=metrics.share(high_score[high_gold]),
        worst=[
            Miss(
                line=outcome.lines[i],
                gold=gold[i],
                score=scores[i],
                sentences=outcome.pairs[i] if outcome.pairs else None,
            )
            for i in worst
        ],
        points=np.column_stack([gold, scores])[drawn].round(2).tolist(),
    )


def _confidence(outcomes: Sequence[Outcome]) -> ConfidenceFigures | None:
    chances = np.concatenate([outcome.confidences for outcome in outcomes]) / 100
    if np.isnan(chances).any():
        return None
    close = np.concatenate([metrics.is_close(o.gold, o.scores) for o in outcomes])
    bins = metrics.reliability(chances, close)
    return ConfidenceFigures(
        calibration_error=sum(abs(said - seen) * n for said, seen, n in bins) / len(close),
        brier=float(np.mean((chances - close) ** 2)),
        best_constant_brier=float(close.var()),
        bins=bins,
    )


def _compare(pearson: float, resampled: Floats, others: Sequence[Outcome]) -> Comparison:
    sizes = [len(other.gold) for other in others]
    theirs = float(np.average([metrics.pearson(o.gold, o.scores) for o in others], weights=sizes))
    draws = [
        metrics.bootstrap([metrics.pearson], other.gold, other.scores, seed)[0]
        for seed, other in enumerate(others)
    ]
    differences = resampled - np.average(draws, 0, sizes)
    return Comparison(
        other_pearson=theirs,
        difference=pearson - theirs,
        interval=metrics.interval(differences),
        p_value=metrics.two_sided_p(differences),
    )

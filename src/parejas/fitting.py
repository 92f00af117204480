"""Fits a scorer to a user's files, and writes its folder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from dask.system import CPU_COUNT

from parejas.arrays import Floats
from parejas.errors import InputError
from parejas.evaluation import metrics
from parejas.evaluation.figures import require_variety
from parejas.evaluation.labelled import Labelled, read_labelled
from parejas.evaluation.output import set_name
from parejas.evaluation.pairs import PairFile
from parejas.evaluation.rows import RowFile
from parejas.ids import text_id
from parejas.similarity import conflicts
from parejas.similarity.calibration import Calibration, Member, Models
from parejas.similarity.fit import FOLDS, Sample, fit
from parejas.similarity.models import ensure_export
from parejas.similarity.scorer import SCORER_FILE, index_pairs, pair_features, profile_names
from parejas.store.atomic import require_folder, write_text

MIN_PAIRS = 30
MAX_MODELS = 4
CONFLICT_WEIGHT = 0.33
PARAPHRASE_SCORE = 3.8  # assumed, since nobody scored them


@dataclass(frozen=True)
class Request:
    sets: list[Labelled]
    paraphrases: list[Path]
    auxiliary: list[Labelled]
    models: Sequence[str]
    judge: str | None
    # The most that each kind of pair weighs in all, against the main sets.
    paraphrase_weight: float
    auxiliary_weight: float


def fit_into(out: Path, request: Request, say: Callable[[str], None]) -> Calibration:
    sets, auxiliary = (
        [labelled.for_fitting(say) for labelled in own] for own in (request.sets, request.auxiliary)
    )
    models = request.models
    shares = request.paraphrase_weight, request.auxiliary_weight, CONFLICT_WEIGHT
    if not all(share > 0 for share in shares):
        raise InputError("--paraphrase-weight and --auxiliary-weight must be over 0.")
    _check(out, sets, models)
    paraphrases = list(map(_as_paraphrases, request.paraphrases))
    # Human-scored sets hold too few conflicts to learn from, so every fit also gets our own.
    examples = read_labelled([conflicts.EXAMPLES], 4) if models else []
    everything = [*sets, *paraphrases, *auxiliary, *examples]
    sizes = [len(labelled.pairs) for labelled in everything]
    pairs = [pair for labelled in everything for pair in labelled.pairs]
    weights = [1.0] * len(sets)
    for kind, share in zip((paraphrases, auxiliary, examples), shares, strict=True):
        weights += [min(1, share * _count(sets) / _count(kind)) for _ in kind]
    on_scale = len(sets) + len(paraphrases)

    exports = [ensure_export(model, say) for model in models]
    judge = ensure_export(request.judge, say, judge=True) if request.judge else None
    say(f"Measuring {len(pairs):,} pairs.")
    # A pair that is given twice must not be on both sides of a fold.
    keys = np.array([text_id("\t".join(sorted(pair))) for pair in pairs], dtype=np.uint64)
    features = pair_features(exports, judge, *index_pairs(pairs), CPU_COUNT)
    sample = Sample(
        # In single precision, the optimiser's small steps would be rounded away.
        features={name: column.astype(np.float64) for name, column in features.items()},
        gold=np.concatenate([labelled.gold for labelled in everything]),
        weights=np.repeat(weights, sizes),
        groups=np.repeat(np.maximum(0, np.arange(len(sizes)) + 1 - on_scale), sizes),
        judged=np.arange(len(pairs)) < _count(sets),
        folds=(keys % FOLDS).astype(int),
    )
    used = Models(
        members=list(map(Member.of, models, exports, strict=True)),
        judge=Member.of(request.judge, judge) if request.judge and judge else None,
    )
    calibration, unseen = fit(used, sample)

    figures: dict[str, dict[str, float | None]] = {}
    own = [*sets, *paraphrases, *auxiliary]
    for labelled, scores in zip(own, np.split(unseen, np.cumsum(sizes)), strict=False):
        name = labelled.name + (f" ({len(figures) + 1})" if labelled.name in figures else "")
        figures[name] = _figures(np.array(labelled.gold), scores)
        if labelled.unscored:
            say(f"{labelled.name}: {labelled.unscored:,} pairs have no score, and were left out.")
    calibration = calibration.model_copy(update={"cross_validated": figures})
    write_text(out / SCORER_FILE, calibration.model_dump_json(indent=1) + "\n")
    return calibration


def _count(sets: list[Labelled]) -> int:
    return sum(len(labelled.pairs) for labelled in sets)


def _as_paraphrases(path: Path) -> Labelled:
    rows = [(row.line, pair) for row, pair in PairFile(RowFile(path)) if pair]
    lines, pairs = [line for line, _ in rows], [pair for _, pair in rows]
    return Labelled(set_name(path), lines, pairs, [PARAPHRASE_SCORE] * len(pairs), unscored=0)


def _check(out: Path, sets: list[Labelled], models: Sequence[str]) -> None:
    require_folder(out)
    if str(out) in profile_names():
        raise InputError(f"--scorer {out} would mean the shipped profile. Give --out another name.")
    if out.exists() and any(file.name != SCORER_FILE for file in out.iterdir()):
        raise InputError(f"{out} holds something other than a scorer. Give --out a new folder.")
    if len(models) > MAX_MODELS:
        raise InputError(f"A scorer has at most {MAX_MODELS} models.")
    count = len({frozenset(pair) for labelled in sets for pair in labelled.pairs})
    if count < MIN_PAIRS:
        raise InputError(f"A fit needs {MIN_PAIRS} distinct pairs or more, and there are {count}.")
    require_variety([score for labelled in sets for score in labelled.gold], "The gold")


def _figures(gold: Floats, scores: Floats) -> dict[str, float | None]:
    pearson = float(metrics.pearson(gold, scores))
    return {
        "n": len(gold),
        "pearson": None if np.isnan(pearson) else round(pearson, 4),
        "mae": round(float(metrics.mean_absolute_error(gold, scores)), 4),
        "agree_on_3": round(float(np.mean((gold >= metrics.HIGH) == (scores >= metrics.HIGH))), 4),
    }

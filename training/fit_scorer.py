"""Fits the scorer's calibration on the sets in `sts/fit`.

python -m training.fit_scorer DATA/sts/fit
"""

import argparse
import csv
from pathlib import Path

import numpy as np
from scipy.optimize import least_squares
from sklearn.linear_model import LogisticRegression

from parejas.arrays import Floats
from parejas.corpus.splitting import normalise
from parejas.settings import DEFAULT_MODEL
from parejas.similarity.calibration import CALIBRATION_FILE, Calibration, confidence_terms, scale
from parejas.similarity.encoder import Encoder
from parejas.similarity.features import FEATURES
from parejas.similarity.models import ensure_export
from parejas.similarity.scorer import index_pairs, pair_features

# STSb is ten times larger than the rest, machine-translated, and judged on another scale.
STSB_WEIGHT = 0.03
RIDGE = 0.5
FOLDS = 5

Labelled = list[tuple[str, str, float]]


def semeval_set(folder: Path, name: str) -> Labelled:
    lines = (folder / f"STS.input.{name}.txt").read_text("utf-8").rstrip("\n").split("\n")
    gold = (folder / f"STS.gs.{name}.txt").read_text("utf-8").split()
    fields = (line.split("\t") for line in lines)
    return [(row[0], row[1], float(score)) for row, score in zip(fields, gold, strict=True)]


def stsb_set(folder: Path, part: str) -> Labelled:
    with (folder / f"stsb-es-{part}.csv").open(encoding="utf-8", newline="") as file:
        return [(a, b, float(score) * 4 / 5) for a, b, score in csv.reader(file)]


def predict(parameters: Floats, features: Floats, stsb: Floats) -> Floats:
    """STSb gets a stretch of its own, so that it informs the weights and not the scale."""
    stretch, *weights = parameters
    return scale(features @ np.array(weights) * stretch**stsb)


def fit(features: Floats, gold: Floats, stsb: Floats) -> Floats:
    def residuals(parameters: Floats) -> Floats:
        errors = (predict(parameters, features, stsb) - gold) * np.sqrt(STSB_WEIGHT**stsb)
        return np.concatenate([errors, RIDGE * parameters[1:]])

    start = [1.0] + [4 / len(FEATURES)] * len(FEATURES)
    return least_squares(residuals, start, bounds=(0, 10)).x


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    sets = {name: semeval_set(folder, name) for name in ("newswire", "trial")}
    sets |= {f"stsb-{part}": stsb_set(folder, part) for part in ("train", "dev")}
    rows = [row for labelled in sets.values() for row in labelled]
    names = np.repeat(list(sets), [len(labelled) for labelled in sets.values()])
    stsb = np.char.startswith(names, "stsb").astype(float)
    gold = np.array([score for _, _, score in rows])

    export = ensure_export(DEFAULT_MODEL)
    pairs = [(normalise(a), normalise(b)) for a, b, _ in rows]
    features = pair_features(Encoder(export, threads=2), *index_pairs(pairs))

    unseen = np.empty(len(rows))
    for fold in range(FOLDS):
        held = np.arange(len(rows)) % FOLDS == fold
        parameters = fit(features[~held], gold[~held], stsb[~held])
        unseen[held] = predict(parameters, features[held], stsb[held])
    for name in sets:
        pearson = np.corrcoef(unseen[names == name], gold[names == name])[0, 1]
        print(f"{name}: cross-validated Pearson {pearson:.3f}")

    close = LogisticRegression(fit_intercept=False).fit(
        confidence_terms(unseen), abs(unseen - gold) <= 0.5, sample_weight=STSB_WEIGHT**stsb
    )
    _, *weights = fit(features, gold, stsb).round(4)
    calibration = Calibration(
        weights=dict(zip(FEATURES, weights, strict=True)),
        confidence=close.coef_[0].round(4).tolist(),
        fingerprint=np.round(export.fingerprint, 5).tolist(),
        spread=np.round(export.spread, 4).tolist(),
    )
    CALIBRATION_FILE.write_text(calibration.model_dump_json(indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()

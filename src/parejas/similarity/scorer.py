"""A scorer: a calibration, with the models that it names made ready for this processor."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import ValidationError
from xxhash import xxh3_64_hexdigest

from parejas.arrays import Columns, Floats, Ints, stacked
from parejas.errors import InputError
from parejas.similarity.calibration import Calibration, Member
from parejas.similarity.encoder import load_encoder
from parejas.similarity.familiarity import familiarity
from parejas.similarity.features import MEANING, model_features, wording_features
from parejas.similarity.judge import load_judge
from parejas.similarity.models import Export, ensure_export, portable

PROFILES = Path(__file__).with_name("profiles")
SCORER_FILE = "scorer.json"
UNCALIBRATED = "The scores are uncalibrated for this model. Calibrate it with parejas fit."


class Score(NamedTuple):
    score: float  # from 0 to 4
    confidence: float | None  # in percent; None from a model that is not calibrated


ScoreStream = Callable[[Iterable[tuple[str, str]]], Iterator[Score]]


def blocks(pairs: Iterable[tuple[str, str]], size: int) -> Iterator[list[tuple[str, str]]]:
    remaining = iter(pairs)
    return iter(lambda: list(itertools.islice(remaining, size)), [])


def as_scores(scores: Floats, confidences: Floats) -> Iterator[Score]:
    for score, confidence in zip(scores.tolist(), confidences.tolist(), strict=True):
        yield Score(score, None if math.isnan(confidence) else confidence)


def index_pairs(pairs: Sequence[tuple[str, str]]) -> tuple[list[str], Ints]:
    """The distinct sentences of `pairs`, and the pairs as positions among them."""
    positions: dict[str, int] = {}
    flat = [positions.setdefault(text, len(positions)) for pair in pairs for text in pair]
    return list(positions), np.array(flat, dtype=np.int64).reshape(-1, 2)


def pair_features(
    encoders: Sequence[Export],
    judge: Export | None,
    sentences: Sequence[str],
    pairs: Ints,
    threads: int,
    scratch: str | None = None,
) -> Columns:
    """Each model's features under its number, the first one's conflicts, and the judge's."""
    features = {} if encoders else wording_features(sentences, pairs)
    for number, export in enumerate(encoders, 1):
        own = model_features(load_encoder(export, threads), sentences, pairs, scratch)
        features = {f"{k}{number}" if k in MEANING else k: v for k, v in own.items()} | features
    if judge:
        texts = ((sentences[a], sentences[b]) for a, b in pairs)
        parts = [load_judge(judge, threads).features(block) for block in blocks(texts, 2000)]
        features |= stacked(parts)
    return features


@dataclass(frozen=True)
class Scorer:
    name: str
    calibration: Calibration
    encoders: tuple[Export, ...]
    judge: Export | None
    models: tuple[str, ...] = ()  # the name of each of `exports`, for other machines

    @property
    def exports(self) -> list[Export]:
        return [*self.encoders, *filter(None, [self.judge])]

    @property
    def cost(self) -> float:
        """Roughly its time for a character, against the default scorer's."""
        encoding = sum((export.dimensions / 384) ** 2 for export in self.encoders)
        return 0.03 + encoding + 15 * bool(self.judge)

    @property
    def calibrated(self) -> bool:
        return self.calibration.confidence is not None

    @property
    def digest(self) -> str:
        parts = [self.calibration.model_dump_json(), *(export.digest for export in self.exports)]
        return xxh3_64_hexdigest("".join(parts).encode())

    def here(self) -> Scorer:
        """With this machine's exports. A compiled network suits only the processor that made it."""
        judged = [False] * len(self.encoders) + [True] * bool(self.judge)
        own = list(map(_export_like, self.exports, self.models, judged, strict=True))
        return replace(
            self, encoders=tuple(own[: len(self.encoders)]), judge=own[-1] if self.judge else None
        )

    def notes(self, threads: int) -> list[str]:
        """What this process runs the models on, unless that is simply its processor."""
        runtimes = [load_encoder(export, threads).runtime for export in self.encoders]
        runtimes += [load_judge(self.judge, threads).runtime] if self.judge else []
        return [runtime.note for runtime in runtimes if runtime.note]

    def warm_up(self, threads: int) -> None:
        for export in self.encoders:
            load_encoder(export, threads)

    def score(
        self, sentences: Sequence[str], pairs: Ints, threads: int, scratch: str | None = None
    ) -> tuple[Floats, Floats]:
        """The scores and confidences of `pairs`, which holds positions in `sentences`."""
        features = pair_features(self.encoders, self.judge, sentences, pairs, threads, scratch)
        familiar = np.array([familiarity(sentence) for sentence in sentences])[pairs].min(axis=1)
        scores = self.calibration.scores(features).round(3)
        return scores, self.calibration.confidences(features, familiar)

    def scores_of(self, pairs: Iterable[tuple[str, str]], threads: int) -> Floats:
        parts = (self.score(*index_pairs(block), threads)[0] for block in blocks(pairs, 20_000))
        return np.concatenate([np.empty(0), *parts])


@lru_cache(maxsize=8)
def _export_like(export: Export, model: str, judge: bool) -> Export:
    own = ensure_export(model, judge=judge)
    if not Member.of(model, export).is_model_of(own):
        raise InputError(f"its {model} has other weights than the driver's.")
    if own.backend != export.backend:
        raise InputError(f"it runs {model} on {own.backend}, and the run uses {export.backend}.")
    return own


def profile_names() -> list[str]:
    return sorted(folder.name for folder in PROFILES.iterdir())


def read_calibration(scorer: str) -> Calibration:
    """`scorer` is a profile's name, or a folder that `parejas fit` wrote."""
    profiles = profile_names()
    file = (PROFILES / scorer if scorer in profiles else Path(scorer).expanduser()) / SCORER_FILE
    if not file.is_file():
        raise InputError(
            f"{scorer} is not a scorer. Give {', '.join(profiles)}, or a folder from parejas fit."
        )
    try:
        return Calibration.model_validate_json(file.read_bytes())
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(
            f"{file} is damaged, or comes from a later parejas. "
            f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}."
        ) from None


def load_scorer(
    name: str, model: str | None = None, say: Callable[[str], None] = lambda _: None
) -> Scorer:
    """`model` takes the place of the scorer's only model."""
    calibration = read_calibration(name)
    since = f"the scorer {name} was fitted. Fit it again with parejas fit."
    if not model:
        encoders = tuple(member.export(say, since) for member in calibration.members)
    elif len(calibration.members) == 1:
        encoders = (ensure_export(model, say),)
        calibration = calibration.for_model(encoders[0])
    else:
        raise InputError(
            f"--model replaces a scorer's one model, and {name} has {len(calibration.members)}."
        )
    judge = calibration.judge.export(say, since, judge=True) if calibration.judge else None
    names = [model] if model else [member.model for member in calibration.members]
    names += [calibration.judge.model] if calibration.judge else []
    return Scorer(name, calibration, encoders, judge, tuple(map(portable, names)))

"""From pairs of phrases to what the network reads. Every array has each pair in both orders."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from parejas.arrays import Floats, Ints, unit_rows
from parejas.evaluation.problems import Problems
from parejas.lexical import memory, paraphrases, spelling, wordnet
from parejas.lexical.memory import Memory
from parejas.lexical.paraphrases import Paraphrases
from parejas.lexical.phrases import PhrasePair, bare
from parejas.lexical.ppdb import Pack
from parejas.lexical.relations import PARTS_OF_SPEECH, part_of_speech
from parejas.lexical.spelling import core
from parejas.lexical.wordnet import WordNet
from parejas.similarity.encoder import load_encoder
from parejas.similarity.models import Export

DIMENSIONS = 256


@dataclass(frozen=True)
class Embedded:
    vectors: list[Floats]  # for each model, a row for each distinct text
    rows: Ints  # by order and by pair: the first phrase's row, and that of its core

    @classmethod
    def of(cls, pairs: Sequence[PhrasePair], exports: Sequence[Export], threads: int) -> Embedded:
        texts: dict[str, int] = {}
        rows = [
            [texts.setdefault(text, len(texts)) for text in (pair.first, core(*pair[:2]))]
            for pair in _both_orders(pairs)
        ]
        vectors = [load_encoder(export, threads).vectors(list(texts)) for export in exports]
        return cls(vectors, np.reshape(rows, (2, len(pairs), 2)))

    def axes(self) -> list[Floats]:
        """For each model, the mean and then the main axes, half-way to being whitened."""
        fitted = []
        for vectors in self.vectors:
            mean = vectors.mean(axis=0)
            variances, axes = np.linalg.eigh(np.cov(vectors.T, bias=True))
            variances, axes = variances[::-1][:DIMENSIONS].clip(0), axes.T[::-1][:DIMENSIONS]
            scales = (variances + variances.mean() / 100 + 1e-9) ** -0.25
            scales /= np.sqrt((variances * scales**2).mean() + 1e-9)
            fitted.append(np.vstack([mean, axes * scales[:, None]]).astype(np.float32))
        return fitted

    def projected(self, axes: Sequence[Floats]) -> tuple[Floats, Floats]:
        """A row for each text, and each pair's cosines: of its phrases, and of their cores."""
        parts = [(own - a[0]) @ a[1:].T for own, a in zip(self.vectors, axes, strict=True)]
        cosines = [
            np.einsum("ij,ij->i", *unit[self.rows[..., column]])
            for unit in map(unit_rows, (*self.vectors, *parts))
            for column in (0, 1)
        ]
        return np.hstack(parts), np.stack([np.column_stack(cosines)] * 2)


class Resources:
    """A user's WordNet and PPDB, where there are any."""

    def __init__(
        self,
        folders: Sequence[str],
        packs: Sequence[str],
        pairs: Sequence[PhrasePair],
        say: Callable[[str], None],
    ) -> None:
        self._wordnet = WordNet([Path(name).expanduser() for name in folders]) if folders else None
        self._paraphrases = None
        if packs:
            problems = Problems(skip=True)
            phrases = {text for p in _both_orders(pairs) for text in (p.first, core(*p[:2]))}
            self._paraphrases = Paraphrases(map(Pack.named, packs), phrases, problems)
            problems.settle(say)

    def names(self) -> list[str]:
        names = [f"WordNet {name}" for name in wordnet.FEATURES if self._wordnet]
        of = ("phrase", "core") if self._paraphrases else ()
        return names + [f"PPDB {own} {name}" for own in of for name in paraphrases.FEATURES]

    def features(self, first: str, second: str) -> list[float]:
        values: list[float] = []
        if self._wordnet:
            lemmas = (
                self._lemma(self._wordnet, *own) for own in ((first, second), (second, first))
            )
            values += self._wordnet.features(*lemmas)
        if self._paraphrases:
            values += self._paraphrases.features(first, second)
            values += self._paraphrases.features(core(first, second), core(second, first))
        return values

    @staticmethod
    def _lemma(known: WordNet, phrase: str, other: str) -> str:
        whole = " ".join(bare(phrase))
        return whole if known.forms(whole) else core(phrase, other)


def feature_names(resources: Resources) -> list[str]:
    return [*memory.FEATURES, *spelling.FEATURES, *PARTS_OF_SPEECH, *resources.names()]


def pair_features(
    pairs: Sequence[PhrasePair], known: Memory, resources: Resources, training: bool = False
) -> Floats:
    features = np.empty((2 * len(pairs), len(feature_names(resources))), dtype=np.float32)
    for row, pair in enumerate(_both_orders(pairs)):
        part = pair.tags1 and part_of_speech(pair.tags1)
        features[row] = [
            *known.features(pair, unseen=training),
            *spelling.features(pair.first, pair.second),
            *(part == name for name in PARTS_OF_SPEECH),
            *resources.features(pair.first, pair.second),
        ]
    return features.reshape(2, len(pairs), -1)


def _both_orders(pairs: Sequence[PhrasePair]) -> list[PhrasePair]:
    return [*pairs, *(pair.swapped() for pair in pairs)]

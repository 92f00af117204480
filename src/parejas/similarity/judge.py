"""A model of entailment, which reads the two sentences together."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from tokenizers import Tokenizer

from parejas.arrays import Columns, Floats
from parejas.similarity.models import Export
from parejas.similarity.network import Network, Runtime, Window, fastest_runtime, load_tokenizer

JUDGE_DISTANCES = ("not_entailed", "contradiction")
JUDGE_CONFLICTS = ("contradicted",)
TEMPERATURE = 2.5  # Such models are sure of nearly everything, and a score needs degrees.


def pair_windows(tokenizer: Tokenizer, one: str, two: str, max_tokens: int) -> list[Window]:
    """A pair that is too long is read as its first halves and its second halves."""
    ids = tokenizer.encode(one, two).ids
    if len(ids) <= max_tokens:
        return [Window(ids, slice(0))]
    halves = ((text[: len(text) // 2], text[len(text) // 2 :]) for text in (one, two))
    return [
        w for a, b in zip(*halves, strict=True) for w in pair_windows(tokenizer, a, b, max_tokens)
    ]


class Judge:
    def __init__(self, export: Export, runtime: Runtime) -> None:
        self.export, self.runtime = export, runtime
        self._tokenizer = load_tokenizer(export.folder)
        self._network = Network(runtime, export.max_tokens, export.pad_id)

    def logits(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """Of entailment, neutrality and contradiction, from the first sentence to the second."""
        own = [pair_windows(self._tokenizer, *pair, self.export.max_tokens) for pair in pairs]
        owners = [i for i, windows in enumerate(own) for _ in windows]
        logits = np.zeros((len(pairs), 3))
        for position, _, row in self._network.infer([w for windows in own for w in windows]):
            logits[owners[position]] += row / len(own[owners[position]])
        return logits

    def features(self, pairs: Sequence[tuple[str, str]]) -> Columns:
        """From both directions, so they are symmetric. They are 0 for identical sentences."""
        asked = sorted({order for a, b in pairs if a != b for order in ((a, b), (b, a))})
        odds = np.exp(self.logits(asked) / TEMPERATURE)
        chances = dict(zip(asked, odds / odds.sum(1, keepdims=True), strict=True))
        both = [[chances.get(order, (1, 0, 0)) for order in ((a, b), (b, a))] for a, b in pairs]
        entailment, _, contradiction = np.reshape(both, (-1, 2, 3)).T
        values = 1 - entailment.min(0), contradiction.mean(0), contradiction.min(0)
        return dict(zip((*JUDGE_DISTANCES, *JUDGE_CONFLICTS), values, strict=True))


@lru_cache(maxsize=1)
def load_judge(export: Export, threads: int) -> Judge:
    return Judge(export, fastest_runtime(export, threads, judge=True))

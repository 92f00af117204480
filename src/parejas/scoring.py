"""Scores a user's own pairs of texts, in this process."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from dask.system import CPU_COUNT

from parejas.corpus.splitting import normalise
from parejas.corpus.text import UNDECODED, numbered_lines
from parejas.errors import InputError
from parejas.settings import DEFAULT_MODEL
from parejas.similarity.encoder import Encoder, load_encoder
from parejas.similarity.models import ensure_export
from parejas.similarity.scorer import index_pairs, score_pairs

MAX_CHARACTERS = 20_000  # Alignment compares every word with every other.
PAIRS_AT_ONCE = 2000


class Score(NamedTuple):
    score: float  # from 0 to 4
    confidence: float | None  # in percent; None from a model that is not calibrated


def checked_pair(pair: object, where: str) -> tuple[str, str]:
    """The two sentences as mining would spell them."""
    texts = list(pair) if isinstance(pair, Iterable) and not isinstance(pair, str | dict) else []
    if len(texts) != 2 or not all(isinstance(text, str) for text in texts):
        raise InputError(f"{where}: expected two sentences, and got {pair!r:.80}.")
    first, second = map(normalise, texts)
    if not first or not second:
        raise InputError(f"{where}: the {'second' if first else 'first'} sentence is empty.")
    if max(len(first), len(second)) > MAX_CHARACTERS:
        raise InputError(f"{where}: a sentence passes the limit of {MAX_CHARACTERS:,} characters.")
    return first, second


def read_pairs(path: Path) -> list[tuple[str, str] | None]:
    """A pair for each line, or None for an empty one, so that answers line up with their input."""
    pairs: list[tuple[str, str] | None] = []
    for number, line in numbered_lines(path):
        where = f"{path}, line {number}"
        # Never as CSV: in the task's files, a field often starts with a quote that nothing closes.
        fields = line.split("\t")
        if not line.strip():
            pairs.append(None)
        elif UNDECODED.search(line):
            raise InputError(f"{where}: bytes in another encoding. Save the file as UTF-8.")
        elif len(fields) < 2 or "".join(fields[2:]).strip():
            raise InputError(
                f"{where}: expected two sentences with one tab between them, "
                f"and found {len(fields) - 1} tabs."
            )
        else:
            pairs.append(checked_pair(fields[:2], where))
    while pairs and pairs[-1] is None:
        pairs.pop()
    if not pairs:
        raise InputError(f"{path} is empty: it has no pair to score.")
    return pairs


def load_model(model: str | None, say: Callable[[str], None] = lambda _: None) -> Encoder:
    return load_encoder(ensure_export(model or DEFAULT_MODEL, say), CPU_COUNT)


def score_texts(encoder: Encoder, pairs: Iterable[tuple[str, str]]) -> Iterator[Score]:
    remaining = iter(pairs)
    while chunk := list(itertools.islice(remaining, PAIRS_AT_ONCE)):
        scores, confidences = score_pairs(encoder, *index_pairs(chunk))
        for score, confidence in zip(scores.tolist(), confidences.tolist(), strict=True):
            yield Score(score, None if math.isnan(confidence) else confidence)

"""Recognises the sentences of a test set, and their near-copies."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from parejas.corpus.cleaning import normalise
from parejas.corpus.sentences import sentences_of
from parejas.corpus.text import numbered_lines
from parejas.errors import InputError
from parejas.evaluation.rows import RowFile
from parejas.mining.kinds import FEW_WORDS, NEAR_COPY, pair_kind, wording
from parejas.similarity.words import shipped_idf


class Exclusion:
    def __init__(self, files: Iterable[str] = (), sentences: Iterable[str] = ()) -> None:
        self._by_word: dict[str, set[str]] = defaultdict(set)
        self._by_rare_word: dict[str, set[str]] = defaultdict(set)
        excluded = set(sentences)
        for file in files:
            texts = {text for text in _texts(Path(file).expanduser()) if wording(text).words[1:]}
            if not texts:
                raise InputError(f"{file} holds no sentence to exclude.")
            excluded |= texts
        for text in excluded:
            for word in wording(text).words:
                self._by_word[word].add(text)
            for word in _rarest(text):
                self._by_rare_word[word].add(text)
        self.covers = cache(self._covers)

    def __bool__(self) -> bool:
        return bool(self._by_word)

    def _covers(self, sentence: str) -> bool:
        if not self:
            return False
        words = set(wording(sentence).words)
        near = [self._by_word.get(word, ()) for word in _rarest(sentence)]
        near += [self._by_rare_word.get(word, ()) for word in words]
        for text in set().union(*near):
            other = wording(text).words
            # A title or a column's name is inside many sentences, and is a copy of none.
            kinds = ["copy", "template"] + ["contains"] * (len(other) > FEW_WORDS + 1)
            shared = len(words.intersection(other)) / min(len(words), len(set(other)))
            if shared >= 0.4 and pair_kind(sentence, text) in kinds:
                return True
        return False


def _rarest(sentence: str) -> list[str]:
    """More words than a near-copy can lack."""
    words = wording(sentence).words
    count = 1 + max(FEW_WORDS, int(NEAR_COPY * len(words)))
    return sorted(sorted(set(words)), key=shipped_idf().__getitem__)[-count:]


def _texts(path: Path) -> Iterator[str]:
    """Every cell of the file, and each sentence of one as mining would have cleaned it."""
    rows = RowFile(path)
    if rows.format == "txt":  # One sentence a line, or the task's pairs.
        cells: Iterable[object] = (c for _, line in numbered_lines(path) for c in line.split("\t"))
    else:
        cells = (cell for row in rows for cell in row.cells.values())
    waiting = list(cells)
    while waiting:
        cell = waiting.pop()
        if isinstance(cell, str):
            yield normalise(cell)
            yield from sentences_of(cell, Counter(), Counter(), filtered=False)
        elif isinstance(cell, dict | list):
            waiting += cell.values() if isinstance(cell, dict) else cell

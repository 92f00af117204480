"""The sentences of a document that are worth mining."""

from collections import Counter
from collections.abc import Iterator

from parejas.corpus.splitting import split_sentences
from parejas.similarity.words import WORD

MIN_WORDS = 4
MAX_CHARACTERS = 2000
TOO_SHORT = f"fewer than {MIN_WORDS} words"
TOO_LONG = f"more than {MAX_CHARACTERS:,} characters"
NO_WORDS = "no letter or digit"


def usable_sentences(text: str, dropped: Counter[str]) -> Iterator[str]:
    """Yield the sentences to mine, and count the others in `dropped` by reason."""
    for sentence in split_sentences(text):
        if len(sentence) > MAX_CHARACTERS:
            dropped[TOO_LONG] += 1
        elif sentence.count(" ") + 1 < MIN_WORDS:
            dropped[TOO_SHORT] += 1
        elif not WORD.search(sentence):
            dropped[NO_WORDS] += 1
        else:
            yield sentence

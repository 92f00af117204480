"""Counts the scorer's word weights. Fit the scorer and the sketch again after it.

python -m training.fit_idf DATA/news/*.jsonl.gz
"""

import json
import math
from collections import Counter

from parejas.similarity.words import IDF_FILE, folded_words
from training.news import sentences_from_arguments

MIN_SENTENCES = 4


def main() -> None:
    sentences = sentences_from_arguments(__doc__)
    counts = Counter(word for sentence in sentences for word in set(folded_words(sentence)))

    def idf(count: float) -> float:
        return round(math.log(len(sentences) / count), 1)

    words = {word: idf(count) for word, count in sorted(counts.items()) if count >= MIN_SENTENCES}
    saved = {"unseen": idf(MIN_SENTENCES / 2), "words": words}
    IDF_FILE.write_text(json.dumps(saved, ensure_ascii=False, separators=(",", ":")), "utf-8")


if __name__ == "__main__":
    main()

"""Counts the scorer's word weights and names. Fit the scorer and the sketch again after it.

python -m training.fit_idf DATA/news/*.jsonl.gz
"""

import json
import math
import re
from collections import Counter

from parejas.similarity.words import IDF_FILE, NAMES_FILE, WORD, fold, folded_words
from training.news import sentences_from_arguments

MIN_SENTENCES = 4
CAPITAL_SHARE = 0.8
PHRASE = re.compile(r"[\w ,]+")


def main() -> None:
    sentences = sentences_from_arguments(__doc__)
    counts = Counter(word for sentence in sentences for word in set(folded_words(sentence)))

    def idf(count: float) -> float:
        return round(math.log(len(sentences) / count), 1)

    words = {word: idf(count) for word, count in sorted(counts.items()) if count >= MIN_SENTENCES}
    saved = {"unseen": idf(MIN_SENTENCES / 2), "words": words}
    IDF_FILE.write_text(json.dumps(saved, ensure_ascii=False, separators=(",", ":")), "utf-8")

    # A word after a space and another word does not owe its capital to its position.
    inner = [w for s in sentences for run in PHRASE.findall(s) for w in WORD.findall(run)[1:]]
    uses = Counter(map(fold, inner))
    capitals = Counter(fold(word) for word in inner if word[0].isupper())
    names = [word for word in words if capitals[word] >= max(2, CAPITAL_SHARE * uses[word])]
    NAMES_FILE.write_text("\n".join(names) + "\n", "utf-8")


if __name__ == "__main__":
    main()

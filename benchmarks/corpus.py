"""A seeded corpus of any size, whose neighbour structure is that of real news.

    python -m benchmarks.corpus

It is made of weeks. Each is `spain-2023` in a vocabulary of its own: all but the commonest words
are swapped for others of like frequency, the same way throughout the week, and related words for
related ones. Reports of one event, copies and templates then stay close, and two weeks share no
story. The text is not grammatical.
This module's command sets a generated week beside the real one.
"""

import itertools
import json
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from typing import Any

import faiss
import numpy as np
from xopen import xopen

import parejas
from benchmarks.harness import SPAIN, show
from parejas.similarity.sketch import shipped_table
from parejas.similarity.words import folded_words

KEPT_WORDS = 150
CLUSTER = 40  # words
BAND = 100  # clusters that may stand for each other
WORD = re.compile(r"([^\W\d_]{4,})")
Record = dict[str, Any]


@cache
def real_news() -> list[Record]:
    """In the order of their dates."""
    with xopen(SPAIN, "rb") as file:
        return sorted(map(json.loads, file), key=lambda record: record["date"] or "")


@cache
def _parts() -> tuple[list[list[str]], list[list[list[str]]]]:
    """Each text as words and what lies between them, and bands of clusters of related words."""
    texts = [WORD.split(record["text"]) for record in real_news()]
    counts = Counter(word for parts in texts for word in parts[1::2])
    words, table = [word for word, _ in counts.most_common()[KEPT_WORDS:]], shipped_table()
    vectors = table.sketches(table.bags(list(map(folded_words, words))))
    k_means = faiss.Kmeans(
        vectors.shape[1], len(words) // CLUSTER, niter=4, spherical=True, min_points_per_centroid=1
    )
    k_means.train(vectors)
    clusters = defaultdict(list)
    for word, home in zip(words, k_means.assign(vectors)[1].tolist(), strict=True):
        clusters[home, word[0].isupper()].append(word)
    alike = defaultdict(list)
    for (_, capital), cluster in clusters.items():  # The most frequent come first.
        alike[capital].append(cluster)
    bands = [own[i : i + BAND] for own in alike.values() for i in range(0, len(own), BAND)]
    return texts, bands


def week(number: int) -> Iterator[Record]:
    texts, bands = _parts()
    random, swap = np.random.default_rng(number), {}
    for band in bands:
        for cluster, other in zip(band, random.permutation(len(band)), strict=True):
            swap.update(zip(cluster, itertools.cycle(band[other])))
    for position, (record, parts) in enumerate(zip(real_news(), texts, strict=True)):
        day = record["date"] and date.fromisoformat(record["date"][:10]) + timedelta(weeks=number)
        yield {
            "text": "".join(map(swap.get, parts, parts, strict=True)),
            "outlet": record["outlet"],
            "url": f"https://news.example.org/{number}/{position}",
            "date": day and day.isoformat(),
        }


def write(path: Path, records: Iterable[Record]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    return path


def weeks(folder: Path, count: int) -> Path:
    """About 100,000 distinct sentences for each."""
    for number in range(count):
        write(folder / f"{number:03}.jsonl", week(number))
    return folder


def nearest_cosines(corpus: Path) -> Any:
    table, sentences = shipped_table(), list(parejas.sentences(corpus, progress=False))
    sketches = table.sketches(table.bags(list(map(folded_words, sentences))))
    return faiss.knn(sketches[::20], sketches, 2, faiss.METRIC_INNER_PRODUCT)[0][:, 1]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name, corpus in {"Real": SPAIN, "Generated": weeks(Path(folder), 1)}.items():
            cosines = nearest_cosines(corpus)
            shares = "  ".join(f"{np.mean(cosines >= bar):.3f}" for bar in (0.4, 0.5, 0.7, 0.9))
            show(f"{name}: nearest sketch at 0.4, 0.5, 0.7, 0.9 or more", shares)

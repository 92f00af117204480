"""Recall of translators' paraphrases, planted in real corpora with each side in its own document.

    python -m benchmarks.planted [CORPUS]

It uses the second half of the file; the first is for tuning. Recall is over the planted pairs that
score 3 or more and differ in more than three words, and a pair counts only if it is written as a
paraphrase.
"""

import json
import tempfile
from collections import Counter
from pathlib import Path

from rapidfuzz.distance import Levenshtein
from xopen import xopen

import parejas
from benchmarks.harness import DATA, Run, mined, show, some_wikipedia
from benchmarks.reference import corpus_argument
from parejas.corpus.sentences import sentences_of
from parejas.mining.kinds import FEW_WORDS, pair_kind
from parejas.similarity.words import folded_words


def held_out_pairs() -> list[tuple[str, str]]:
    """Those that are one sentence on each side, and not the same one."""
    lines = (DATA / "paraphrase" / "two-translations.tsv").read_text("utf-8").splitlines()
    pairs = []
    for line in lines[len(lines) // 2 :]:
        one, two = (list(sentences_of(text, Counter(), Counter())) for text in line.split("\t"))
        if len(one) == len(two) == 1 and one != two:
            pairs.append((one[0], two[0]))
    return pairs


def write_corpus(path: Path, texts: list[str], outlets: list[str]) -> Path:
    records = ({"text": t, "outlet": outlets[i % len(outlets)]} for i, t in enumerate(texts))
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def reworded(pairs: list[tuple[str, str]]) -> set[frozenset[str]]:
    scores = parejas.score(pairs)
    good = [pair for pair, result in zip(pairs, scores, strict=True) if result.score >= 3]
    wanted = {frozenset(p) for p in good if Levenshtein.distance(*map(folded_words, p)) > FEW_WORDS}
    show("Planted; scoring 3 or more; and reworded", f"{len(pairs)}, {len(good)}, {len(wanted)}")
    labelled = sum(pair_kind(*pair) == "paraphrase" for pair in wanted)
    show("Of the kind paraphrase", f"{labelled / len(wanted):.3f}")
    return wanted


def plant(folder: Path, pairs: list[tuple[str, str]], outlets: list[str]) -> tuple[Path, Path]:
    return (
        write_corpus(folder / "one.jsonl", [a for a, _ in pairs], outlets),
        write_corpus(folder / "two.jsonl", [b for _, b in pairs], outlets[1:] + outlets[:1]),
    )


def written(run: Run, wanted: set[frozenset[str]]) -> set[frozenset[str]]:
    return wanted & {frozenset((pair["sentence1"], pair["sentence2"])) for pair in run.pairs}


def main() -> None:
    news, wanted = corpus_argument(), reworded(pairs := held_out_pairs())
    with xopen(news, encoding="utf-8") as file:
        outlets = sorted({json.loads(line)["outlet"] for line in file})
    with tempfile.TemporaryDirectory() as folder:
        one, two = plant(Path(folder), pairs, outlets)
        for name, arguments in {
            "Different documents": [news, one, two],
            "Different outlets": [news, one, two, "--different-outlets"],
            "News against Wikipedia": [news, one, "--against", some_wikipedia(Path(folder)), two],
        }.items():
            with mined(*arguments) as run:
                share = len(written(run, wanted)) / len(wanted)
                show(f"{name} ({run.seconds:.0f} s)", f"{share:.3f}")


if __name__ == "__main__":
    main()

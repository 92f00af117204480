"""The splitter against gold sentences, and article text against snippets.

python -m benchmarks.text [first]

The first half of each splitting file is for tuning, and the second is reported.
"""

import itertools
import json
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable

import parejas
from benchmarks.harness import DATA, show
from parejas.corpus.cleaning import normalise
from parejas.corpus.splitting import split_sentences

RUN = 6  # gold sentences in a paragraph


def one_line_regex(paragraph: str) -> list[str]:
    return re.split(r'(?<=[.!?]) (?=[¿¡"A-ZÁÉÍÓÚ])', paragraph)


def ends(sentences: list[str]) -> list[int]:
    return list(itertools.accumulate(len(sentence.replace(" ", "")) for sentence in sentences))


def splitting_f1(split: Callable[[str], Iterable[str]], name: str, half: int) -> str:
    """Of the sentences' ends, and of whole sentences, which need both ends right."""
    lines = (DATA / "splitting" / f"{name}.txt").read_text("utf-8").splitlines()
    gold = list(map(normalise, [lines[: len(lines) // 2], lines[len(lines) // 2 :]][half]))
    right_ends = whole = found = 0
    for start in range(0, len(gold), RUN):
        ours = list(split(" ".join(gold[start : start + RUN])))
        right_ends += len(set(ends(ours)) & set(ends(gold[start : start + RUN])))
        whole += (Counter(ours) & Counter(gold[start : start + RUN])).total()
        found += len(ours)
    return "  ".join(f"{2 * right / (found + len(gold)):.4f}" for right in (right_ends, whole))


def snippets_right(unfiltered: bool) -> list[bool]:
    folder = DATA / "formats" / "html"
    verdicts = []
    for snippets in json.loads((folder / "expected.json").read_bytes()).values():
        text = " ".join(
            parejas.sentences(folder / f"{snippets['file']}.gz", all=unfiltered, progress=False)
        )
        verdicts.append([normalise(snippet) in text for snippet in snippets["with"]])
        verdicts.append([normalise(snippet) not in text for snippet in snippets["without"]])
    return list(itertools.chain(*verdicts))


if __name__ == "__main__":
    for name, split in itertools.product(("ancora", "gsd"), (split_sentences, one_line_regex)):
        figures = splitting_f1(split, name, sys.argv[1:] != ["first"])
        show(f"{name}, {split.__name__}: F1 of ends, and of whole sentences", figures)
    for name, unfiltered in {"HTML snippets": False, "The same with --all": True}.items():
        verdicts = snippets_right(unfiltered)
        show(name, f"{sum(verdicts)} of {len(verdicts)}")

"""The labelled phrase pairs of ../shared/data, in our labels."""

import re
from collections import defaultdict
from pathlib import Path

from benchmarks.harness import DATA
from parejas.lexical.benchmarks import read_benchmark
from parejas.lexical.phrases import PhrasePair, read_files
from parejas.lexical.tagging import phrases_of

LEXICAL = DATA / "lexical"
WORDNET = Path("/usr/share/wordnet")  # Debian's wordnet-base
# The other labels of EVALution and CogALex-V are parts, materials and properties.
OUR_LABELS = {
    **dict.fromkeys(["IsA", "HYPER"], "forward"),
    **dict.fromkeys(["Synonym", "SYN"], "equivalent"),
    **dict.fromkeys(["Antonym", "ANT"], "opposite"),
    "RANDOM": "unrelated",
}


def relation_set(name: str) -> list[PhrasePair]:
    """Such as "evalution/train"."""
    rows = (line.split("\t") for line in (LEXICAL / f"{name}.tsv").read_text().splitlines())
    return [PhrasePair(a, b, label=OUR_LABELS.get(label, "other-related")) for a, b, label in rows]


def pavlick() -> tuple[list[PhrasePair], list[PhrasePair]]:
    """For training and for testing. A test pair occurs in a problem of SICK's test set."""
    pairs = read_files([LEXICAL / "pavlick-labels.csv"], True, None, print)
    partners = defaultdict(set)
    for pair in pairs:
        partners[pair.first].add(pair.second)
    found = set()
    for problem in read_benchmark(str(LEXICAL / "sick" / "SICK_test_annotated.txt")):
        words = (re.findall(r"n't|'s|\w+(?=n't)|[\w-]+|\S", text.lower()) for text in problem[2:])
        own, other = (phrases_of([(word, "") for word in side]).keys() for side in words)
        found |= {(one, two) for one in own for two in other & partners[one]}
    return [p for p in pairs if p[:2] not in found], [p for p in pairs if p[:2] in found]


def spanish_hypernyms(split: str) -> list[PhrasePair]:
    """Of SemEval-2018 Task 9, with the kind of each term, Concept or Entity, as its split."""
    terms, golds = (
        (LEXICAL / "spanish" / f"1C.spanish.{split}.{kind}.txt").read_text("utf-8").splitlines()
        for kind in ("data", "gold")
    )
    return [
        PhrasePair(term.split("\t")[0], hypernym, label="forward", split=term.split("\t")[1])
        for term, gold in zip(terms, golds, strict=True)
        for hypernym in gold.split("\t")
    ]

"""Labelled pairs from the model-written lists of word-lists.txt."""

import random
from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path

from parejas.lexical.phrases import PhrasePair

LISTS = Path(__file__).with_name("word-lists.txt")
SIBLINGS, STRANGERS = 2, 3  # for each member of a list


def listed_pairs() -> Iterator[PhrasePair]:
    """A pair of words that has two labels is meant to take the later one."""
    lots = random.Random(0)
    for language in LISTS.read_text("utf-8").split("\n\n"):
        found: dict[str, list[tuple[str, ...]]] = {
            "unrelated": [],
            "alternative": [],
            "forward": [],
        }
        words = []
        for line in language.splitlines():
            mark, _, rest = line.partition(" ")
            if mark == "=":
                found.setdefault("equivalent", []).extend(combinations(rest.split(", "), 2))
            elif mark in "!~":
                label = "opposite" if mark == "!" else "other-related"
                found.setdefault(label, []).extend(tuple(own.split("/")) for own in rest.split())
            elif mark != "#":
                general, members = (side.split(", ") for side in rest.split(" > "))
                found["forward"] += product(members, general)
                couples = list(combinations(members, 2))
                found["alternative"] += lots.sample(
                    couples, min(len(couples), SIBLINGS * len(members))
                )
                words += [(mark, word) for word in members + general]
        for domain, word in words * STRANGERS:
            other_domain, other = lots.choice(words)
            found["unrelated"] += [(word, other)] * (domain != other_domain)
        for label, pairs in found.items():
            yield from (PhrasePair(one, two, label=label) for one, two in pairs if one != two)

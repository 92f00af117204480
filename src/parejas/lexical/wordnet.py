"""A user's WordNet, and what it says about two words."""

import bisect
import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

from parejas.corpus.text import numbered_lines
from parejas.errors import InputError
from parejas.similarity.words import WORD

FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
# The pointers of each relation, in wndb(5)'s symbols.
LINKS = {
    "above": ("@", "@i"),
    "antonym": ("!",),
    "whole": ("#m", "#s", "#p"),
    "derived": ("+", "\\", "<"),
    "similar": ("&", "^", "$"),
    "implied": ("*", ">"),
    "topic": (";c", "="),
}
FEATURES = (
    *("known", "depth", "senses", "synonym", "usual synonym", "hyponym", "usual hyponym"),
    *("sibling", "nearness", "usual nearness", "glossed", "gloss overlap", "far antonym"),
    *list(LINKS)[1:],
)
_ENDINGS = (
    *(("s", ""), ("es", ""), ("ies", "y"), ("ces", "z"), ("men", "man"), ("ed", "e"), ("ed", "")),
    *(("ing", "e"), ("ing", ""), ("er", ""), ("est", ""), ("a", "o"), ("as", "o")),
)
# Debian corrects a few entries, which moves the later ones by some bytes. An entry is far longer.
DRIFT = 20

Synset = str  # as "02084071n"


class WordNet:
    """From Princeton's database folder, and Open Multilingual Wordnet files for other languages."""

    def __init__(self, paths: Sequence[Path]) -> None:
        folders = [inner for path in paths for inner in (path, path / "dict")]
        folder = next((own for own in folders if (own / "data.noun").is_file()), None)
        if not folder:
            raise InputError(
                "--wordnet needs the folder of WordNet 3.0 that holds data.noun, and then any "
                f".tab files of other languages. It got {', '.join(map(str, paths))}."
            )
        self._entries: dict[Synset, str] = {}
        self.senses: dict[str, list[Synset]] = defaultdict(list)  # the usual one first
        self._bases: dict[str, list[str]] = defaultdict(list)
        for letter, name in FILES.items():
            self._entries |= {line[:8] + letter: line for line in _lines(folder / f"data.{name}")}
            for fields in map(str.split, _lines(folder / f"index.{name}")):
                offsets = fields[-int(fields[2]) :]
                self.senses[fields[0].replace("_", " ")] += [own + letter for own in offsets]
            for form, *bases in map(str.split, _lines(folder / f"{name}.exc")):
                self._bases[form] += bases
        self.translations: dict[Synset, list[str]] = defaultdict(list)
        for path in paths:
            if not path.is_dir():
                self._add_language(path)
        self.links, self.ancestors = cache(self._links), cache(self._ancestors)
        self._word = cache(lambda text: _Word(self, text))

    def _add_language(self, path: Path) -> None:
        rows = [line.split("\t") for line in _lines(path)]
        lemmas = [(row[0], row[2]) for row in rows if len(row) > 2 and row[1].endswith("lemma")]
        offsets = {c: sorted(int(s[:8]) for s in self._entries if s[8] == c) for c in FILES}
        found = 0
        for name, lemma in lemmas:
            letter = name[-1:].replace("s", "a")
            if letter in offsets and name[:8].isdecimal():
                at = bisect.bisect_left(offsets[letter], int(name[:8]) - DRIFT)
                for offset in offsets[letter][at : at + 1]:
                    if offset <= int(name[:8]) + DRIFT:
                        found += 1
                        self.senses[lemma.lower()].append(f"{offset:08}{letter}")
                        self.translations[f"{offset:08}{letter}"].append(lemma.lower())
        if found <= 0.9 * len(lemmas):
            raise InputError(
                f"{path} is not an Open Multilingual Wordnet file for this WordNet: {found:,} of "
                f"its {len(rows):,} lines name one of its synsets. Such files go with WordNet 3.0."
            )

    def synsets(self) -> list[Synset]:
        return list(self._entries)

    def lemmas(self, synset: Synset) -> list[str]:
        fields = self._entries[synset].split()
        names = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
        return [name.partition("(")[0].replace("_", " ") for name in names]

    def gloss(self, synset: Synset) -> str:
        return self._entries[synset].partition(" | ")[2].partition('; "')[0].lower()

    def _links(self, synset: Synset) -> dict[str, list[Synset]]:
        fields = self._entries[synset].partition(" | ")[0].split()
        start = 5 + 2 * int(fields[3], 16)
        pointers = [fields[i : i + 3] for i in range(start, start + 4 * int(fields[start - 1]), 4)]
        return {
            name: [to + pos.replace("s", "a") for symbol, to, pos in pointers if symbol in symbols]
            for name, symbols in LINKS.items()
        }

    def _ancestors(self, synset: Synset) -> dict[Synset, int]:
        """With the number of steps up to each, itself among them."""
        steps, waiting = {synset: 0}, [synset]
        for own in waiting:
            for parent in self.links(own)["above"]:
                if parent not in steps:  # WordNet 3.0 has a cycle of verbs.
                    steps[parent] = steps[own] + 1
                    waiting.append(parent)
        return steps

    def forms(self, text: str) -> list[str]:
        """The lemmas that a word or phrase may be a form of."""
        cut = (text.removesuffix(end) + base for end, base in _ENDINGS if text.endswith(end))
        forms = [text, *self._bases.get(text, ()), *(own for own in cut if len(own) > 2)]
        return [form for form in dict.fromkeys(forms) if form in self.senses]

    def features(self, first: str, second: str) -> list[float]:
        """The values of `FEATURES`, from the first to the second."""
        one, two = self._word(first), self._word(second)

        def closeness(above: dict[Synset, int], others: set[Synset]) -> float:
            return max((1 / above[s] ** 0.5 for s in others & above.keys() if above[s]), default=0)

        def nearness(own: dict[Synset, int], other: dict[Synset, int]) -> float:
            return 2 / (2 + min((own[s] + other[s] for s in own.keys() & other), default=30))

        return [
            bool(one.senses),
            max(one.usual_above.values(), default=0) / 10,
            math.log1p(len(one.senses)) / 3,
            min(len(one.senses & two.senses), 2) / 2,
            bool(one.usual & two.senses),
            closeness(one.above, two.senses),
            closeness(one.usual_above, two.senses),
            bool(one.linked["above"] & two.linked["above"]),
            nearness(one.above, two.above),
            nearness(one.usual_above, two.usual_above),
            bool(one.gloss.intersection(two.forms)),
            len(one.gloss & two.gloss) / max(1, len(one.gloss) * len(two.gloss)) ** 0.5,
            bool(one.linked["antonym"] & two.linked["similar"]),
            *(bool(one.linked[name] & two.senses) for name in list(LINKS)[1:]),
        ]


class _Word:
    def __init__(self, wordnet: WordNet, text: str) -> None:
        self._wordnet = wordnet
        self.forms = wordnet.forms(text)
        senses = [synset for form in self.forms for synset in wordnet.senses[form]]
        self.senses = set(senses)
        self.usual = set({synset[8]: synset for synset in reversed(senses)}.values())
        self.above, self.usual_above = self._above(self.senses), self._above(self.usual)
        self.linked = {n: {to for s in senses for to in wordnet.links(s)[n]} for n in LINKS}

    def _above(self, synsets: set[Synset]) -> dict[Synset, int]:
        reached = (pair for own in synsets for pair in self._wordnet.ancestors(own).items())
        return dict(sorted(reached, key=lambda pair: -pair[1]))

    @cached_property
    def gloss(self) -> set[str]:
        words = (word for own in self.senses for word in WORD.findall(self._wordnet.gloss(own)))
        return {word for word in words if len(word) > 2}


def _lines(path: Path) -> list[str]:
    return [line for _, line in numbered_lines(path) if line and line[0] not in " #"]

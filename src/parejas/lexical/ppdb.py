"""Reads the rules of PPDB packs, a line at a time."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from parejas.corpus.streams import require_file
from parejas.corpus.text import UNDECODED, numbered_lines
from parejas.errors import InputError
from parejas.evaluation.problems import Problems

SIZES = ("s", "m", "l", "xl", "xxl", "xxxl")  # Each holds all the smaller ones.
_NONTERMINAL = re.compile(r"\[[^\s\]]+,\d\]")
_HEADERS = {("phrase", "paraphrase"), ("phrase1", "phrase2"), ("source", "target")}
TRIAL_LINES = 1000

Rule = tuple[str, str, str]  # the category, which may be empty, the phrase and its paraphrase


class Pack(NamedTuple):
    path: Path
    size: str  # one of SIZES, or empty

    @classmethod
    def named(cls, name: str) -> Pack:
        """From SIZE=FILE, or from a file with its size in its name, like ppdb-2.0-xl-all.gz."""
        size, _, file = name.partition("=")
        if size.lower() in SIZES and file:
            return cls(require_file(Path(file).expanduser()), size.lower())
        path = require_file(Path(name).expanduser())
        sizes = [part for part in re.split(r"[\W_]", path.name.lower()) if part in SIZES]
        return cls(path, sizes[-1] if sizes else "")


def named_packs(names: Sequence[str]) -> list[Pack]:
    if not names:
        raise InputError("Name at least one PPDB pack.")
    return list(map(Pack.named, names))


def read_rules(path: Path, problems: Problems, skipped: Counter[str]) -> Iterator[Rule]:
    """The rules between two different phrases, in lower case.

    A line has PPDB's fields, or tabs between a category and two phrases, or just two phrases.
    Published packs have stray lines, so `problems` should skip them.
    """
    sound = 0
    for number, line in numbered_lines(path):
        fields = line.split(" ||| ", 3)
        if len(fields) == 1:
            fields = line.rstrip("\t").split("\t")
            fields = ["[]", *fields] if len(fields) == 2 and line[0] != "[" else fields
        if len(fields) >= 3:
            category, one, two = fields[0].strip(), fields[1].strip(), fields[2].strip()
            one, two = one.lower(), two.lower()
            both = one + two
            readable = both.isascii() or not UNDECODED.search(both)
            if readable and category[:1] == "[" and category[-1] == "]":
                sound += 1
                if "]" in both and _NONTERMINAL.search(both):
                    skipped["a nonterminal"] += 1
                elif not one or not two:
                    skipped["an empty phrase"] += 1
                elif one == two:
                    skipped["the same phrase twice"] += 1
                elif sound > 1 or (one, two) not in _HEADERS:
                    yield category[1:-1], one, two
                continue
            if not sound and (one, two) in _HEADERS:
                continue
        if line.strip():
            problems.add(
                f"{path}, line {number}",
                f"expected [CATEGORY] ||| phrase ||| paraphrase, and found {line[:60]!a}",
            )
            if not sound and len(problems) >= TRIAL_LINES:
                break
    if not sound:
        raise InputError(" ".join([f"{path} holds no PPDB rule.", *problems.shown[-1:]]))

"""Reads entailment benchmarks: SICK's tables, and the XML of the RTE challenges."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from defusedxml import DefusedXmlException, ElementTree

from parejas.corpus.streams import require_file, uncompressed_name
from parejas.corpus.text import read_text
from parejas.errors import InputError
from parejas.evaluation.columns import key_of
from parejas.evaluation.pairs import PairFile, checked_pair
from parejas.evaluation.rows import RowFile, filled

SPLITS = ("train", "trial", "dev", "val", "test")


class Problem(NamedTuple):
    dataset: str
    split: str
    premise: str
    hypothesis: str


def read_benchmark(name: str) -> list[Problem]:
    """From SPLIT=FILE, or from a file with its split in a column or in its name."""
    split, _, file = name.partition("=")
    given = split.lower() if split.lower() in SPLITS and file else ""
    path = require_file(Path(file if given else name).expanduser())
    parts = re.split(r"[\W_]+", uncompressed_name(path).stem.lower())
    named = next((own for part in parts for own in SPLITS if part.startswith(own)), "")
    dataset = next((part for part in parts if part and not part.startswith(SPLITS)), "")
    rows = _xml(path) if uncompressed_name(path).suffix.lower() == ".xml" else _table(path)
    problems = [Problem(dataset, given or own or named, *pair) for own, pair in rows]
    if not problems:
        raise InputError(f"{path} holds no premise and hypothesis. RTE has them in <t> and <h>.")
    return problems


def _table(path: Path) -> Iterator[tuple[str, tuple[str, str]]]:
    file = PairFile(RowFile(path))
    split = key_of(file.columns, "split semevalset")
    return ((str(filled(row).get(split, "")).strip().lower(), pair) for row, pair in file if pair)


def _xml(path: Path) -> Iterator[tuple[str, tuple[str, str]]]:
    try:
        root = ElementTree.fromstring(read_text(path).lstrip())
    except (ElementTree.ParseError, DefusedXmlException) as error:
        raise InputError(f"{path} is not valid XML: {error}.") from None
    for number, pair in enumerate(root.iter("pair"), 1):
        texts = ["".join(text for e in pair.findall(tag) for text in e.itertext()) for tag in "th"]
        yield "", checked_pair(texts, f"{path}, pair {pair.get('id', number)}")

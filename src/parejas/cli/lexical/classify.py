"""Label pairs of phrases: a line of label, probability and phrases for each line of two phrases."""

import argparse
import json
from pathlib import Path
from typing import Any

import parejas
from parejas.cli.lexical.train import add_resources
lazy from parejas.evaluation.rows import row_file
lazy from parejas.lexical.phrases import lines_of
lazy from parejas.store.files import inert


def add_classifier(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--classifier", metavar="FILE", help="from lexical train (default ours)")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="pairs with a tab between them, a table, or -")
    add("--json", dest="as_json", action="store_true", help="JSON Lines, with every probability")
    add_classifier(parser)
    add_resources(parser, "if what it was trained with has moved")


def run(file: str, as_json: bool = False, **options: Any) -> None:
    with row_file(Path(file).expanduser()) as rows:
        lines, header = lines_of(rows)
    answers = iter(parejas.lexical_classify((pair[:4] for pair in lines if pair), **options))
    for number, pair in enumerate(lines):
        if not pair:
            print("label\tprobability\tphrase1\tphrase2" * (number == header and not as_json))
            continue
        label, probabilities = next(answers)
        if as_json:
            record = {"label": label, "phrase1": pair.first, "phrase2": pair.second}
            print(json.dumps(record | {"probabilities": probabilities}, ensure_ascii=False))
        else:
            print(f"{label}\t{probabilities[label]:.3f}\t{inert(pair.first)}\t{inert(pair.second)}")

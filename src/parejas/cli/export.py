"""Write a run's pairs in another format, filtered, split, or ready for training."""

import argparse
import sys
from typing import Any

import parejas
from parejas.cli.options import KINDS, SEVERAL


def _licence(text: str) -> tuple[str, str]:
    source, equals, licence = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("write it as SOURCE=LICENCE")
    return source, licence


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="RUN", help="a finished run")
    add("--out", required=True, metavar="PATH", help="a .parquet, .jsonl or .csv file, or a folder")
    add("--format", choices=["parquet", "jsonl", "csv", "semeval", "huggingface"])
    add("--training", choices=["positives", "scored", "triplets"], help="only what a trainer reads")
    add("--splits", action="store_true", help="train, dev and test, which share no text")
    add("--shares", nargs=3, type=float, metavar="N", help="of the splits (default 80 10 10)")
    add("--licence", dest="licences", action="append", type=_licence, metavar="SOURCE=LICENCE")
    add("--overwrite", action="store_true", help="replace files that exist")
    add = parser.add_argument_group("which pairs").add_argument
    add("--min-score", type=float, metavar="S")
    add("--max-score", type=float, metavar="S")
    add("--min-confidence", type=float, metavar="C", help="from 0 to 100")
    add("--kinds", "--kind", choices=KINDS, **SEVERAL)
    add("--sources", "--source", metavar="NAME", help="on both sides", **SEVERAL)
    add("--exclude", action="append", metavar="FILE", help="drop its sentences and near-copies")
    add("--keep-sampled", action="store_true", help="train on what parejas sample has drawn too")
    add("--since", type=int, metavar="N", help="what was added and withdrawn after increment N")
    add("--count", type=int, metavar="N", help="draw N pairs at random")
    add("--seed", type=int, metavar="N", help="of the draw (default 0)")


def run(folder: str, licences: list[tuple[str, str]] | None = None, **options: Any) -> None:
    result = parejas.export(folder, licences=dict(licences or []), **options)
    for note in result.pairs.notes("pairs"):
        print(note, file=sys.stderr)
    for split, count in result.rows.items():
        print(f"Rows{split and f' in {split}'}: {count:,}", file=sys.stderr)
    if "since" in options:
        print(f"Withdrawn: {result.withdrawn:,}", file=sys.stderr)
    if result.increment:
        print(f"Up to increment: {result.increment}", file=sys.stderr)
    print(*result.files, sep="\n")

"""Score given pairs: one line of score and confidence for each line of two sentences."""

import argparse
import sys
from functools import partial
from pathlib import Path

from parejas.cli.mine import UNCALIBRATED


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="two sentences a line, with a tab")
    parser.add_argument("--model", help="a sentence-transformers model's hub name or folder")


def run(file: Path, model: str | None) -> None:
    from parejas.scoring import load_model, read_pairs, score_texts

    say = partial(print, file=sys.stderr)
    lines = read_pairs(file)
    scores = score_texts(load_model(model, say), filter(None, lines))
    calibrated = True
    for pair in lines:
        if pair is None:
            print()
        elif (result := next(scores)).confidence is None:
            calibrated = False
            print(f"{result.score:.3f}")
        else:
            print(f"{result.score:.3f}\t{result.confidence:.0f}")
    if None in lines:
        say(f"Empty lines, left empty in the output: {lines.count(None):,}")
    if not calibrated:
        say(UNCALIBRATED)

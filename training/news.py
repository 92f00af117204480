"""The text that word weights and the sketch table are fitted on."""

import argparse
from pathlib import Path

import parejas


def sentences_from_arguments(description: str | None) -> list[str]:
    """The distinct sentences of the corpora on the command line.

    Give news only: SemEval-2014 forbids developing a system on Spanish Wikipedia.
    """
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpora", type=Path, nargs="+")
    return sorted(parejas.sentences(parser.parse_args().corpora, progress=False))

"""The text that word weights and the sketch table are fitted on."""

import argparse
from collections import Counter
from pathlib import Path

from parejas.corpus.documents import CorpusReader
from parejas.corpus.sentences import usable_sentences


def sentences_from_arguments(description: str | None) -> list[str]:
    """The distinct sentences of the corpora on the command line.

    Give news only: SemEval-2014 forbids developing a system on Spanish Wikipedia.
    """
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpora", type=Path, nargs="+")
    readers = [CorpusReader(path, "text") for path in parser.parse_args().corpora]
    texts = (document.text for reader in readers for document in reader)
    return sorted({sentence for text in texts for sentence in usable_sentences(text, Counter())})

"""Reads a little of some files, and scales what it finds to all of them."""

import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np

from parejas.corpus.documents import Document, read_documents, rendered
from parejas.corpus.formats import format_of
from parejas.corpus.formats.records import Piece
from parejas.corpus.sentences import sentences_of
from parejas.corpus.streams import uncompressed_name
from parejas.corpus.tally import Tally
from parejas.stages.inputs import InputFile

SPOTS = 24
SPOT_BYTES = 1_000_000  # A block of bzip2 fits several times.
SPOT_CHARACTERS = 400_000
ONLY_WHOLE = {".json", ".xlsx", ".parquet", ".html", ".htm"}


class Sample(NamedTuple):
    documents: float
    sentences: float
    seconds: float  # to read and split everything, on one core
    texts: list[str]


def sample_of(files: Sequence[InputFile]) -> Sample:
    """A file's chance goes with its size, so the spots' densities have the right mean."""
    sizes = np.array([file.size for file in files])
    spots = (np.arange(SPOTS) + 0.5) / SPOTS * sizes.sum()
    hits = Counter(np.searchsorted(np.cumsum(sizes), spots).tolist())
    density, texts = np.zeros(3), []
    for number, count in hits.items():
        with _some_of(files[number], count) as (pieces, size):
            counts, own = zip(*map(_measured, pieces), strict=True)
        density += np.sum(counts, axis=0) / max(1, size) * count / SPOTS
        texts += [text for part in own for text in part]
    documents, sentences, seconds = density * sizes.sum()
    return Sample(documents, sentences, seconds, texts)


@contextmanager
def _some_of(file: InputFile, spots: int) -> Iterator[tuple[list[Piece], float]]:
    """Pieces to read, and the bytes of the file that they stand for."""
    path, format = file.piece.path, format_of(file.piece.path)
    assert format
    if file.size > SPOT_BYTES and (parts := format.parts(path, SPOT_BYTES // 4)):
        chosen = np.unique(np.linspace(0, len(parts), spots + 2)[1:-1].astype(int))
        yield (
            [file.piece._replace(part=parts[n]) for n in chosen],
            file.size * len(chosen) / len(parts),
        )
    elif file.size <= SPOT_BYTES * spots or uncompressed_name(path).suffix.lower() in ONLY_WHOLE:
        yield [file.piece], file.size
    else:  # Readers keep what comes before the cut.
        with tempfile.TemporaryDirectory(prefix="parejas-") as folder, path.open("rb") as source:
            (start := Path(folder, path.name)).write_bytes(source.read(SPOT_BYTES * spots))
            yield [file.piece._replace(path=start, member=True)], SPOT_BYTES * spots


def _measured(piece: Piece) -> tuple[list[float], list[str]]:
    """Its documents, sentences and seconds. Only some documents are rendered and split."""
    tally, start = Tally(), time.process_time()
    chosen: list[Document] = []
    count, size, step = 0, 0, 1
    for count, document in enumerate(read_documents(piece, "", tally), 1):
        size += len(document.text)
        chosen += [document] * ((count - 1) % step == 0)
        if size > 2 * step * SPOT_CHARACTERS:
            chosen, step = chosen[::2], 2 * step
    reading = time.process_time() - start
    plain = [done for own in chosen if (done := rendered(own, tally))]
    texts = [text for own in plain for text in sentences_of(own.text, Counter(), Counter())]
    splitting = time.process_time() - start - reading
    scale = size / max(1, sum(len(own.text) for own in chosen))
    kept = count * len(plain) / max(1, len(chosen))
    return [kept, len(texts) * scale, reading + splitting * scale], texts

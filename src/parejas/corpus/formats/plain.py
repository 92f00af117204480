"""Plain text: a document on each line, or in each file of a folder."""

from parejas.corpus.formats.fields import decoded
from parejas.corpus.formats.records import Broken, Piece, Record, Records, damage_of
from parejas.corpus.text import TextFile

LONGEST_ARTICLE = 1_000_000  # A longer file is a corpus, even in a folder.


def read(piece: Piece) -> Records:
    if piece.member:
        with TextFile(piece.path) as file:
            whole = file.read(LONGEST_ARTICLE + 1)
            if len(whole) <= LONGEST_ARTICLE and not file.stream.damage:
                text = decoded("", whole)
                yield text if isinstance(text, Broken) else Record("", text)
                return
    number = 0
    with TextFile(piece.path) as file:
        for number, raw in file.lines():
            line = decoded(where := f"line {number}", raw)
            if isinstance(line, Broken):
                yield line
            elif line.strip():
                yield Record(where, line)
        yield from damage_of(file.stream, f"line {number + 1}")

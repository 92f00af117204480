"""Plain text: a document on each line, or in each file of a folder."""

from parejas.corpus.cleaning import WRAPPED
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
    held: list[str] = []  # the lines of one wrapped paragraph
    with TextFile(piece.path) as file:
        for number, raw in file.lines():
            line = decoded(f"line {number}", raw)
            if held and (isinstance(line, Broken) or not _continues(held, line)):
                yield Record(f"line {number - len(held)}", " ".join(held))
                held = []
            if isinstance(line, Broken):
                yield line
            elif line.strip():
                held.append(line)
        if held:
            yield Record(f"line {number + 1 - len(held)}", " ".join(held))
        yield from damage_of(file.stream, f"line {number + 1}")


def _continues(held: list[str], line: str) -> bool:
    """In a corpus without capitals, a small letter says nothing."""
    wrapped = WRAPPED.search(f"{held[-1][-40:]}\n{line[:1]}")
    return bool(wrapped) and not held[0][0].islower() and len(held) < 1000

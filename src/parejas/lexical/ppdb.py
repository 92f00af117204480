"""Reads the rules of PPDB packs, a block of lines at a time."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from parejas.arrays import Flags
from parejas.corpus.streams import require_file
from parejas.corpus.text import MAX_LINE, UNDECODED, TextFile
from parejas.errors import InputError
from parejas.evaluation.problems import Problems

SIZES = ("s", "m", "l", "xl", "xxl", "xxxl")  # Each holds all the smaller ones.
_NONTERMINAL = r"\[[^\s\]]+,\d\]"
_HEADERS = {("phrase", "paraphrase"), ("phrase1", "phrase2"), ("source", "target")}
_TWO_PHRASES = r"^([^\[\t][^\t]*)?\t[^\t]*$"
TRIAL_LINES = 1000
BLOCK = 1 << 21
THREADS = 2  # parse blocks while the next ones are unpacked
SIDES = ("first", "second")
RULE = ("category", *SIDES)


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


def read_rules(path: Path, problems: Problems, skipped: Counter[str]) -> Iterator[pa.Table]:
    """The rules between two different phrases, in lower case, with the columns of `RULE`.

    A line has PPDB's fields, or tabs between a category and two phrases, or just two phrases.
    Published packs have stray lines, so `problems` should skip them.
    """
    read, begun = 0, False
    with TextFile(path) as file, ThreadPoolExecutor(THREADS) as pool:
        for lines in pool.map(_parsed, _blocks(file), buffersize=THREADS):
            sound, wanted = flags(lines["sound"]), np.ones(len(lines), dtype=bool)
            if not begun:  # A header is the first sound line, or comes before it.
                top = lines[: sound.argmax() + 1] if (begun := bool(sound.any())) else lines
                wanted[: len(top)] = [pair not in _HEADERS for pair in pairs_in([top])]
            for row in np.flatnonzero(wanted & ~sound).tolist():
                if (line := lines["line"][row].as_py()).strip():
                    problems.add(
                        f"{path}, line {read + row + 1}",
                        f"expected [CATEGORY] ||| phrase ||| paraphrase, and found {line[:60]!a}",
                    )
                if not begun and len(problems) >= TRIAL_LINES:
                    raise _no_rules(path, problems)
            wanted &= sound
            for reason in lines.column_names[len(RULE) + 2 :]:
                if count := int((wanted & flags(lines[reason])).sum()):
                    skipped[reason] += count
                    wanted &= ~flags(lines[reason])
            read += len(lines)
            yield lines.select(RULE).filter(wanted)
        if file.stream.damage:
            raise InputError(f"{path}, line {read}: cannot be read, as {file.stream.damage}.")
    if not begun:
        raise _no_rules(path, problems)


def pairs_in(blocks: Iterable[pa.Table]) -> Iterator[tuple[str, str]]:
    for rules in blocks:
        yield from zip(*(np.asarray(rules[side]) for side in SIDES), strict=True)


def flags(column: pa.ChunkedArray) -> Flags:
    return np.asarray(column.fill_null(False))


def _no_rules(path: Path, problems: Problems) -> InputError:
    return InputError(" ".join([f"{path} holds no PPDB rule.", *problems.shown[-1:]]))


def _blocks(file: TextFile) -> Iterator[bytes]:
    """Of whole lines, in UTF-8. Decoding a pack would take as long as parsing it."""
    if file.encoding == "utf_8":
        raw = cast("BinaryIO", file.buffer)
        while block := raw.read(BLOCK) + raw.readline(MAX_LINE):
            yield block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in block else block
    else:
        while text := file.read(BLOCK) + file.readline(MAX_LINE):
            yield UNDECODED.sub("\0", text).encode()


def _lines(block: bytes) -> pa.Array:
    """A byte that is not in the file's encoding becomes a NUL."""
    try:
        text = pa.array([block], pa.binary()).cast(pa.string())
    except pa.ArrowInvalid:
        text = pa.array([UNDECODED.sub("\0", block.decode(errors="surrogateescape"))])
    lines = pc.split_pattern(text, "\n").flatten()
    return pc.utf8_ltrim(lines[:-1] if block.endswith(b"\n") else lines, "\ufeff")


def _parsed(block: bytes) -> pa.Table:
    """Each `line`, whether it is `sound`, its `RULE`, and then each reason to leave it out."""
    lines = _lines(block)
    fields = pc.split_pattern(lines, " ||| ", max_splits=3)
    if pc.any(tabbed := pc.equal(pc.list_value_length(fields), 1)).as_py():
        tabs = pc.replace_substring_regex(pc.utf8_rtrim(lines, "\t"), _TWO_PHRASES, "[]\t\\0")
        fields = pc.if_else(tabbed, pc.split_pattern(tabs, "\t", max_splits=3), fields)
    padded = pc.list_slice(fields, 0, 3, return_fixed_size_list=True)
    cells = [pc.utf8_trim_whitespace(pc.list_element(padded, n)) for n in range(3)]
    category, one, two = cells[0], *map(pc.utf8_lower, cells[1:])
    both = pc.binary_join_element_wise(one, two, "")
    bracketed = pc.and_(pc.starts_with(category, "["), pc.ends_with(category, "]"))
    return pa.table(
        {
            "line": lines,
            "sound": pc.and_not(bracketed, pc.match_substring(both, "\0")),
            **dict(zip(RULE, (pc.utf8_slice_codeunits(category, 1, -1), one, two), strict=True)),
            "a nonterminal": pc.match_substring_regex(both, _NONTERMINAL),
            "an empty phrase": pc.or_(pc.equal(one, ""), pc.equal(two, "")),
            "the same phrase twice": pc.equal(one, two),
        }
    )

"""Our sketch and search against SemHash, on the same sentences, with translations planted in them.

    python -m benchmarks.sketch [NAME]...

Ours is the stages from the sketch to the ranked candidates, in a whole run. SemHash builds its
index and searches it, with its model already loaded.
"""

import sys
import tempfile
from pathlib import Path

from benchmarks import peers, planted
from benchmarks.harness import mined, mined_with, show
from benchmarks.speed import CORPORA, LARGE
from parejas.ids import text_id
from parejas.store import tables

STAGES = ("sketch", "index", "find neighbours")

Pairs = set[frozenset[str]]


def compare(name: str, sides: tuple[Path, Path], wanted: Pairs, possible: Pairs) -> None:
    with mined_with(tables.NEIGHBOURS, *CORPORA[name], *sides) as (run, neighbours):
        ours, sentences = sum(map(run.report["seconds"].get, STAGES)), run.sentences()
        found = planted.written(run, wanted)
    shares = f"{len(found & possible) / len(possible):.3f}, {len(found) / len(wanted):.3f}"
    show(f"{name}: {len(found)} written; the share of those, and of all", shares)
    met = sum(tuple(sorted(map(text_id, pair))) in neighbours for pair in wanted) / len(wanted)
    seconds, theirs = peers.apart(peers.semhash, sentences, [*map(tuple, wanted)])
    show("    Planted pairs that the search meets: ours, SemHash", f"{met:.3f}, {theirs:.3f}")
    show(f"    {ours:.1f} s against {seconds:.1f} s", f"{seconds / ours:.1f}x")


def main(names: list[str]) -> None:
    wanted = planted.reworded(pairs := planted.held_out_pairs())
    with tempfile.TemporaryDirectory() as folder:
        sides = planted.plant(Path(folder), pairs, ["one", "two"])
        with mined(*sides, "--exhaustive") as run:  # Among others, it would write no more of them.
            possible = planted.written(run, wanted)
        show("Planted pairs that --exhaustive writes, when they are alone", str(len(possible)))
        for name in names or LARGE:
            compare(name, sides, wanted, possible)


if __name__ == "__main__":
    main(sys.argv[1:])

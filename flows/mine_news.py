"""A Prefect flow to copy and edit: mine news for the same facts told by different outlets.

    python flows/mine_news.py [CORPUS...] [--out RUN]

Without a corpus it mines the example one.
"""

import argparse
from pathlib import Path

from prefect import flow

import parejas
from parejas.flows.server import prefect_server

EXAMPLE = Path(__file__).parents[1] / "examples" / "noticias.jsonl"


@flow(log_prints=True)
def mine_news(corpora: list[Path], out: Path) -> int:
    """Returns the number of pairs. Mining is a subflow, with a task for each stage."""
    report = parejas.mine(corpora, out, different_outlets=True, min_score=3.0)
    print(f"{report.pairs.kept} pairs are in {out / 'pairs'}")
    return report.pairs.kept


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", type=Path, default=[EXAMPLE])
    parser.add_argument("--out", type=Path, default=Path("runs/news"))
    options = parser.parse_args()
    try:
        with prefect_server():
            mine_news(options.corpora, options.out)
    except parejas.InputError as error:
        parser.exit(2, f"{error}\n")

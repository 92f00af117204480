"""A deployment to copy and edit: collect news every night, mine it, and export what is new.

    python flows/daily_news.py FEEDS FOLDER [--contact ADDRESS] [--once]

FOLDER gets `news/`, the run in `run/`, and a folder in `exports/` for each night that had changes.
"""

import argparse
import shutil
from pathlib import Path

from prefect import flow, task
from prefect.cache_policies import NO_CACHE

import parejas
from parejas.flows.scheduling import Timetable, serve
from parejas.flows.server import prefect_server

TIMETABLE = Timetable("0 3 * * *", "Europe/Madrid", retries=2, retry_delay=600)


@task(cache_policy=NO_CACHE)
def collect(feeds: Path, news: Path, contact: str | None) -> None:
    parejas.collect(feeds, news, contact=contact)


@task(cache_policy=NO_CACHE)
def export_what_is_new(run: Path, exports: Path, increment: int) -> None:
    """The last folder's name is the cursor, so one rename both completes an export and moves it."""
    cursor = max((int(folder.name) for folder in exports.glob("[0-9]" * 6)), default=-1)
    if cursor < increment:
        shutil.rmtree(unfinished := exports / ".unfinished", ignore_errors=True)
        done = parejas.export(run, unfinished, format="parquet", splits=True, since=cursor)
        unfinished.rename(exports / f"{done.increment:06}")
        print(f"Exported {done.pairs.kept} pairs, and withdrew {done.withdrawn}.")


@flow(log_prints=True)
def daily_news(feeds: Path, folder: Path, contact: str | None = None) -> None:
    collect(feeds, folder / "news", contact)
    report = parejas.mine(folder / "news", folder / "run", min_score=3.0)
    export_what_is_new(folder / "run", folder / "exports", report.increment.number)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("feeds", type=Path, help="a file with the URL of a feed on each line")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--contact", help="an address at which the sites can reach you")
    parser.add_argument("--once", action="store_true", help="run now, and do not schedule")
    parameters = vars(parser.parse_args())
    try:
        if parameters.pop("once"):
            with prefect_server():
                daily_news(**parameters)
        else:
            serve(daily_news, TIMETABLE, "daily-news", parameters)
    except parejas.InputError as error:
        parser.exit(2, f"{error}\n")

"""A deployment to copy and edit: fetch each month's Wikipedia dump, mine it, and export a dataset.

    python flows/monthly_wikipedia.py FOLDER --contact ADDRESS [--once]

FOLDER gets the latest dump in `dumps/`, the run in `run/`, and a dataset in `dataset/`.
Only pages that have changed since the last dump are split and searched.
"""

import argparse
from pathlib import Path

from prefect import flow, task
from prefect.cache_policies import NO_CACHE

import parejas
from parejas.flows.scheduling import Timetable, serve
from parejas.flows.server import prefect_server

# The dump that is dated the 1st takes some days to appear.
TIMETABLE = Timetable(
    "0 2 10 * *", "Europe/Madrid", retries=3, retry_delay=3600, time_limit=21 * 24
)
MIRROR = "https://dumps.wikimedia.org"


@task(cache_policy=NO_CACHE)
def download(dumps: Path, contact: str, mirror: str) -> Path:
    latest = parejas.download("latest", dumps, contact=contact, mirror=mirror)
    for older in set(dumps.glob("eswiki-*-multistream*.bz2")) - set(latest):
        older.unlink()  # The run holds its text.
    return latest[0]


@task(cache_policy=NO_CACHE)
def export(run: Path, dataset: Path) -> None:
    done = parejas.export(run, dataset, format="huggingface", splits=True, overwrite=True)
    print(f"Exported {done.pairs.kept} pairs.")


@flow(log_prints=True)
def monthly_wikipedia(folder: Path, contact: str, mirror: str = MIRROR) -> None:
    parejas.mine(download(folder / "dumps", contact, mirror), folder / "run")
    export(folder / "run", folder / "dataset")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--contact", required=True, help="an address, as Wikimedia's policy asks")
    parser.add_argument("--mirror", default=MIRROR)
    parser.add_argument("--once", action="store_true", help="run now, and do not schedule")
    parameters = vars(parser.parse_args())
    try:
        if parameters.pop("once"):
            with prefect_server():
                monthly_wikipedia(**parameters)
        else:
            serve(monthly_wikipedia, TIMETABLE, "monthly-wikipedia", parameters)
    except parejas.InputError as error:
        parser.exit(2, f"{error}\n")

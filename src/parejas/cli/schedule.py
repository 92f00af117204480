"""Serve a mining run on a cron schedule, until stopped."""

import argparse
from typing import Any

import parejas
from parejas.cli.mine import add_settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the schedule").add_argument
    add("--cron", required=True, metavar="EXPRESSION", help='such as "0 3 * * *"')
    add("--timezone", metavar="ZONE", help="such as Europe/Madrid (default: this machine's)")
    add("--name", help="of the deployment (default: from the run's folder)")
    add("--retries", type=int, metavar="N", help="of a run that fails or is killed (default 2)")
    add("--retry-delay", type=float, metavar="SECONDS", help="before each (default 60)")
    add("--time-limit", type=float, metavar="HOURS", help="then a run is stopped (default 24)")
    add("--port", type=int, help="of the Prefect server, if one is started (default: from 4200)")
    add_settings(parser)


def run(**options: Any) -> None:
    parejas.schedule(**options)

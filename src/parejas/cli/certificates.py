"""Make the certificates for a Dask cluster with mutual TLS."""

import argparse
from typing import Any

import parejas


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("out", metavar="DIR", help="gets a file for each role, which DASK_CONFIG then names")
    add("--days", type=int, metavar="N", help="until they expire (default 825)")
    add("--keep", action="store_true", help="leave a whole set that exists as it is")


def run(**options: Any) -> None:
    print(*parejas.certificates(**options), sep="\n")

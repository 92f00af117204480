"""The options that several commands take."""

import argparse
from typing import Any

from parejas.api.arguments import Fields

KINDS = ["paraphrase", "copy", "template", "contains"]
SEVERAL: dict[str, Any] = {"nargs": "+", "action": "extend"}  # Repeating the option adds to it.


def add_scale(parser: argparse.ArgumentParser, option: str, of: str) -> None:
    parser.add_argument(option, type=int, choices=[4, 5], help=f"the top of {of} scale (default 4)")


def add_cluster(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("where it runs").add_argument
    add("--workers", type=int, metavar="N", help="worker processes (default and most: one a core)")
    add("--scheduler", metavar="ADDRESS", help="a Dask cluster to use, such as tls://HOST:8786")
    add("--worker-wait", type=float, metavar="SECONDS", help="while it has no worker (default 600)")


def add_corpora(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpora", nargs="+", metavar="CORPUS", help="a file, folder, glob or URL")
    parser.add_argument("--config", metavar="FILE", help="TOML settings, which options override")
    fields = parser.add_argument_group("a table's fields, where their names are not the usual ones")
    for field in Fields.__annotations__:
        fields.add_argument(f"--{field.replace('_', '-')}", metavar="NAME")


def add_table_output(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", metavar="FILE", help=".csv, .tsv, .jsonl or .parquet (default standard output)")
    add("--overwrite", action="store_true", help="replace that file if it exists")


def add_skip_bad(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--skip-bad", action="store_true", help="name the bad rows, and go on")

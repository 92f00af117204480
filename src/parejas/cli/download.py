"""Fetch a Wikipedia dump and its index."""

import argparse
from typing import Any

import parejas


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("date", metavar="DATE", help="the dump's date, such as 2026-12-01, or latest")
    add("--out", required=True, metavar="DIR", help="the folder for the two files")
    add("--contact", required=True, help="your email address or URL, which Wikimedia asks for")
    add("--wiki", metavar="NAME", help="default eswiki")
    add("--mirror", metavar="URL", help="a mirror of dumps.wikimedia.org")


def run(**options: Any) -> None:
    print(*parejas.download(**options), sep="\n")

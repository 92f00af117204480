"""Gather the new articles of feeds and sitemaps into a corpus."""

import argparse
import sys
from typing import Any

import parejas


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("feeds", nargs="+", metavar="FEED", help="a feed's or sitemap's URL, or a file of them")
    add("--out", required=True, metavar="DIR", help="the corpus: each run adds a dated file")
    add("--contact", help="your email address or URL, which servers see in the User-Agent")
    add("--delay", type=float, metavar="S", help="seconds between requests to a host (default 1)")
    add("--timeout", type=float, metavar="S", help="seconds for a whole request (default 30)")
    add("--limit", type=int, metavar="N", help="articles of each feed in one run (default 1000)")


def run(**options: Any) -> None:
    result = parejas.collect(**options)
    for reason, count in result.skipped.most_common():
        print(f"Skipped {count:,}: {reason}", file=sys.stderr)
    if result.waiting:
        print(f"Links that wait for a later run: {result.waiting:,}", file=sys.stderr)
    print(f"New articles: {result.articles:,}", *result.files, sep="\n")

"""What several commands print."""

import sys
from collections.abc import Iterable, Mapping

lazy import pyarrow as pa

lazy from parejas.store.files import tab_lines


def figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.4f}"


def aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(len(row[i]) for row in rows if i < len(row)) for i in range(len(rows[0]))]
    return [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:], strict=False)])
        for row in rows
    ]


def show_table(table: pa.Table, out: str | None) -> None:
    """Print the name of its file, or else the table."""
    sys.stdout.writelines(f"{line}\n" for line in ([out] if out else tab_lines(table)))


def show_counts(header: list[str], rows: Mapping[str, Iterable[int]]) -> None:
    lines = [header, *([name, *map("{:,}".format, counts)] for name, counts in rows.items())]
    print(*aligned(lines), sep="\n", file=sys.stderr)


def show_skipped(skipped: Mapping[str, int], what: str) -> None:
    for reason, count in skipped.items():
        print(f"{count:,} {what} are left out: {reason}.", file=sys.stderr)

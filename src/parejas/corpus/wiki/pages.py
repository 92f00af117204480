"""Tells the pages that only point to other pages."""

import re

DISAMBIGUATION = "a disambiguation page"
REDIRECT = re.compile(r"\s*#\s*(redirect|redirecci[oó]n)", re.IGNORECASE)
_TEMPLATE = re.compile(
    r"\{\{\s*(plantilla:)?(desambiguaci[oó]n|desambig|des|disambig|disambiguation)\s*[|}]",
    re.IGNORECASE,
)
_OPENING = re.compile(r"[^\n.]{0,150}\bpueden? (referirse|hacer referencia|designar)[^\n.]{0,60}:")


def disambiguates(title: str, text: str) -> bool:
    """`text` is wikitext, or the text that is left of it."""
    return bool(
        title.endswith("(desambiguación)")
        or _TEMPLATE.search(text)
        or "__DISAMBIG__" in text
        or (len(text) < 5000 and _OPENING.match(text))
    )

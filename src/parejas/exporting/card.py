"""The card of a Hugging Face dataset folder."""

import re
from pathlib import PurePath

from jinja2 import Environment, PackageLoader, StrictUndefined

from parejas.exporting.choosing import Choice
from parejas.ids import source_id

WIKIPEDIA_LICENCE = "CC BY-SA 4.0"
UNKNOWN_LICENCE = "Not stated. The publisher may reserve all rights."


def card(choice: Choice, rows: dict[str, int], sources: set[str]) -> str:
    given = {source_id(name): licence for name, licence in choice.request.licences.items()}
    licences = {
        name: given.get(source_id(name))
        or (WIKIPEDIA_LICENCE if re.search(r"(^|\.)wikipedia\.org$", name) else UNKNOWN_LICENCE)
        for name in sources
    }
    templates = Environment(
        loader=PackageLoader("parejas.exporting", "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["text"] = _as_text
    # A model or a scorer may be a folder, and its path is nobody else's business.
    templates.filters["public"] = lambda name: (
        name if re.fullmatch(r"\w[\w.-]*/[\w.-]+", name) else PurePath(name).name
    )
    return templates.get_template("card.md.jinja").render(
        training=choice.request.training,
        rows={split or "train": count for split, count in rows.items() if count},
        splits=choice.splits is not None,
        sources=sorted(licences.items()),
        only_wikipedia=set(licences.values()) == {WIKIPEDIA_LICENCE},
        scorer=choice.run.manifest.scorers[-1],
        report=choice.run.manifest.report,
    )


def _as_text(text: str) -> str:
    """A corpus names its own sources, so a name must not be able to act as Markdown or HTML."""
    return re.sub(r"[\\`*_\[\]<>|&!~$]|:(?=/)", lambda m: f"&#{ord(m[0])};", " ".join(text.split()))

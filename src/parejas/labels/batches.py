"""`parejas labels export`: from items to the files of an annotation batch."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import Literal

from pydantic import Field

from parejas.errors import InputError
from parejas.ids import content_id
from parejas.labels import key, label_studio, mturk
from parejas.labels.items import read_controls, read_items
from parejas.labels.key import Entry, Key
from parejas.labels.schemes import SCHEMES, SIMILARITY
from parejas.lexical.relations import part_of_speech
from parejas.report.templates import filled_in
from parejas.settings import Checked
from parejas.store.atomic import write_text
from parejas.store.files import require_free

UPLOADS = ("instructions.html", *mturk.FILES, *label_studio.FILES)


class Request(Checked):
    task: Literal["similarity", "entailment"] | None = None
    columns: Sequence[str] = ()
    votes: int | None = Field(None, ge=1, le=100)
    per_page: int = Field(10, ge=2, le=100)
    gold_scale: Literal[4, 5] = 4
    seed: int = 0
    overwrite: bool = False


@dataclass(frozen=True)
class Batch:
    task: str
    items: int
    controls: int
    pages: int
    votes: int
    files: list[Path]


def export_batch(
    files: list[Path], gold: list[Path], out: Path, request: Request, say: Callable[[str], None]
) -> Batch:
    items, scheme = read_items(
        files, request.columns, SCHEMES[request.task] if request.task else None
    )
    if not items:
        raise InputError("Name at least one file of items.")
    asked = {item.texts for item in items}
    controls = read_controls(gold, scheme, request.gold_scale, say)
    usable = [control for control in controls if control.texts not in asked]
    if len(usable) < len(controls):
        say(f"{len(controls) - len(usable):,} gold pairs are among the items, and are no controls.")
    if gold and not usable:
        raise InputError("No gold pair can be a control: each is among the items, or disputed.")
    if not gold:
        say("The batch has no controls, so careless work will not show. --controls adds them.")

    def shuffled(entries: Iterator[Entry]) -> list[Entry]:
        return sorted(entries, key=lambda entry: entry.token)

    entries = shuffled(Entry.of(item, request.seed) for item in items)
    tests = shuffled(Entry.of(control, request.seed) for control in usable)
    pages = _page_count(len(entries), request.per_page, bool(tests))
    batch = Key(
        task="similarity" if scheme is SIMILARITY else "entailment",
        votes=request.votes or scheme.votes,
        per_page=request.per_page,
        entries=entries + tests[:pages],
    )
    if 0 < len(tests) < pages:
        say(f"{len(tests):,} controls serve {pages:,} pages, and a worker may notice the repeats.")
    if any(item.tags1 for item in items) and not _is_tagged(batch):
        say("Some items or controls have no tags, so no part of speech is shown.")
    texts = {key.FILE: batch.model_dump_json(indent=1)} | platform_files(batch)
    require_free((out / name for name in texts), request.overwrite)
    written = write_files(out, texts)
    return Batch(scheme.name, len(items), len(tests[:pages]), pages, batch.votes, written)


def platform_files(batch: Key) -> dict[str, str]:
    """The text of each, by its name."""
    tagged = _is_tagged(batch)

    def shown(entry: Entry) -> tuple[str, str, str]:
        sides = [(entry.item.text1, entry.item.tags1), (entry.item.text2, entry.item.tags2)]
        one, two = (f"{text} ({part_of_speech(tags)})" if tagged else text for text, tags in sides)
        return (entry.token, two, one) if entry.swapped else (entry.token, one, two)

    pages = [list(map(shown, page)) for page in _pages(batch)]
    instructions = filled_in("instructions.html", "parejas.labels", scheme=batch.scheme)
    page = f'<!doctype html>\n<meta charset="utf-8">\n{instructions}'
    texts = page, *mturk.files(pages, batch), *label_studio.files(pages, batch, instructions)
    return dict(zip(UPLOADS, texts, strict=True))


def _is_tagged(batch: Key) -> bool:
    """A control without a part of speech would stand out among items that have one."""
    return all(entry.item.tags1 and entry.item.tags2 for entry in batch.entries)


def write_files(out: Path, texts: Mapping[str, str]) -> list[Path]:
    for name, text in texts.items():
        write_text(out / name, text)
    return [out / name for name in texts]


def _page_count(items: int, per_page: int, controls: bool) -> int:
    return -(-items // (per_page - controls))


def _pages(batch: Key) -> Iterator[list[Entry]]:
    """Of even length, each with one control in a place of its own."""
    items = [entry for entry in batch.entries if not entry.item.control]
    controls = [entry for entry in batch.entries if entry.item.control]
    count = _page_count(len(items), batch.per_page, bool(controls))
    for number, control in zip(range(count), cycle(controls or [None])):
        page = items[number::count] + ([control] if control else [])
        yield sorted(page, key=lambda entry: content_id(number, entry.token))

"""`parejas labels aggregate`: from votes to a gold file, a report and a top-up."""

import heapq
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from statistics import mode
from typing import Any

import numpy as np
import pyarrow as pa

from parejas.errors import InputError
from parejas.labels.ballots import Ballots
from parejas.labels.batches import UPLOADS, platform_files, write_files
from parejas.labels.consensus import Verdicts, verdicts
from parejas.labels.figures import Aggregated, figures_of, group_figures
from parejas.labels.items import Item
from parejas.labels.key import Key, read_key
from parejas.labels.schemes import SIMILARITY, Label, Scheme
from parejas.labels.settings import Settings
from parejas.report.templates import filled_in
from parejas.store.files import require_free, table_writer

DISPUTED = 30
TIE_BREAKERS = 2  # One more vote can fall on a third label.
OUTPUTS = GOLD, NEEDS, REPORT, JSON = "gold.csv", "top-up.csv", "report.html", "report.json"


def aggregate(
    files: list[Path],
    batches: list[Path],
    out: Path | None,
    overwrite: bool,
    settings: Settings,
    say: Callable[[str], None],
) -> Aggregated:
    if not files:
        raise InputError("Name at least one file of votes.")
    if out:
        require_free((out / name for name in OUTPUTS), overwrite)
    keys = list(map(read_key, batches))
    ballots = Ballots(files, keys, settings, say)
    scheme, items = ballots.scheme, ballots.items
    decided = verdicts(ballots.kept, ballots, settings)
    unscreened = figures = figures_of(ballots.kept, decided, ballots)
    if len(ballots.all["item"]) > figures.votes:
        unscreened = figures_of(ballots.all, verdicts(ballots.all, ballots, settings), ballots)
    result = Aggregated(
        **dict(figures),
        task=scheme.name,
        method="mean" if scheme is SIMILARITY else settings.method,
        unscreened=unscreened,
        groups=group_figures(decided, ballots),
        left_out=ballots.left_out,
        skipped_rows=ballots.skipped_rows,
        people=ballots.annotators,
        labels={items[item].id: verdict.label for item, verdict in decided.items()},
        tied=[items[item].id for item, verdict in decided.items() if verdict.tied],
        top_up=_needs(ballots, decided, keys, settings.votes),
    )
    if out:
        result.files = _write(out, result, ballots, decided, keys)
    return result


def _needs(
    ballots: Ballots, decided: Verdicts, keys: list[Key], votes: int | None
) -> dict[str, int]:
    asked = {entry.item.id: key.votes for key in keys for entry in key.entries}
    usual = mode(np.unique_counts(ballots.all["item"]).counts.tolist())
    needs = {}
    for position, item in enumerate(ballots.items):
        verdict = decided.get(position)
        short = (votes or asked.get(item.id, usual)) - (verdict.votes if verdict else 0)
        if not item.control and (short > 0 or (verdict and verdict.tied)):
            needs[item.id] = short if short > 0 else TIE_BREAKERS
    return needs


def _write(
    out: Path, result: Aggregated, ballots: Ballots, decided: Verdicts, keys: list[Key]
) -> list[Path]:
    scheme, items = ballots.scheme, ballots.items
    labels, counts, tied, dissent = map(list, zip(*decided.values(), strict=True))
    gold = {scheme.answer: labels, "votes": counts}
    gold |= {"deviation": dissent} if scheme is SIMILARITY else {"dissent": dissent, "tied": tied}
    table_writer(out / GOLD, True)(_table([items[item] for item in decided], scheme, gold))
    short = [item for item in items if item.id in result.top_up]
    needs = {"votes_needed": list(result.top_up.values())}
    table_writer(out / NEEDS, True)(_table(short, scheme, needs))

    def cast_on(item: int) -> Counter[Label]:
        return Counter(
            ballots.labels[n] for n in ballots.kept["label"][ballots.kept["item"] == item]
        )

    worst = heapq.nlargest(DISPUTED, decided, key=lambda n: (decided[n].dissent, decided[n].tied))
    disputed = [(items[n], decided[n], cast_on(n)) for n in worst if decided[n].dissent]
    texts = {
        REPORT: filled_in("aggregated.html", "parejas.labels", r=result, disputed=disputed),
        JSON: result.model_dump_json(indent=1, exclude={"files"}),
    }
    entries = {e.item.id: e for key in keys for e in key.entries}.values()
    for votes in sorted(set(result.top_up.values())) if keys else ():
        # The same tokens and sides, so that the first batch's key serves for its results too.
        again = [e for e in entries if e.item.control or result.top_up.get(e.item.id) == votes]
        own = platform_files(keys[0].model_copy(update={"votes": votes, "entries": again}))
        texts |= {f"top-up/{votes}-more/{name}": text for name, text in own.items()}
    _remove_top_ups(out)
    return [out / GOLD, out / NEEDS, *write_files(out, texts)]


def _remove_top_ups(out: Path) -> None:
    """An earlier one would ask for votes that have come in. The user's own files there stay."""
    for name in UPLOADS:
        for file in out.glob(f"top-up/*-more/{name}"):
            file.unlink()
    for folder in sorted(out.glob("top-up/**/"), reverse=True):
        if not any(folder.iterdir()):
            folder.rmdir()


def _table(items: list[Item], scheme: Scheme, more: Mapping[str, list[Any]]) -> pa.Table:
    names = dict(zip(scheme.texts, ("text1", "text2"), strict=True))
    names |= {name: name for name in ("tags1", "tags2", "dataset", "split")}
    facts = {name: [getattr(item, field) for item in items] for name, field in names.items()}
    known = {name: column for name, column in facts.items() if any(column)}
    return pa.table({"item": [item.id for item in items], **known, **more})

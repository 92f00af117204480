"""Decides what an increment must do: from what is new, what has changed, and what is damaged."""

from collections.abc import Collection, Mapping

from parejas.stages.job import Order
from parejas.stages.recipe import MAKERS, affected, flow_stages
from parejas.store.manifest import Segment


def allow_for_changes(order: Order, changes: Mapping[str, str]) -> None:
    """Order the rebuild that `changes` call for."""
    if changes:
        order.redo |= affected(changes.values(), order.settings)
        order.rebuilding = True
        order.notes.append(f"Rebuilt, since {'; '.join(changes)}")


def rebuild_cost(order: Order, changes: Mapping[str, str]) -> str:
    manifest, stages = order.before, affected(changes.values(), order.settings)
    names = flow_stages(stages)
    seconds = sum(manifest.seconds.get(name, 0) for name in names)
    scoring = sum(manifest.seconds.get(name, 0) for name in ("gate", "score"))
    reuse = f" It reuses their scores, which took {duration(scoring)}, and adds any it lacks."
    return (
        f"A rebuild redoes {', '.join(names)} for {manifest.report['sentences']['kept']:,} "
        f"sentences, which took {duration(seconds)}."
        + (reuse if "search" in stages and "score" not in stages else "")
        + " The old pairs stay until it ends."
    )


def duration(seconds: float) -> str:
    for unit, size in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{seconds:.0f} s"


def allow_for_losses(order: Order, lost: Collection[str]) -> None:
    """Have the stages that made the `lost` files make them again."""
    tables = order.before.tables
    damaged = [name for name in tables if any(file in lost for file in order.before.files(name))]
    if not damaged:
        return
    sound = {name: segments for name, segments in tables.items() if name not in damaged}
    if "scores" in damaged:  # They are the dearest, so all the others are kept.
        # A segment finds an id by the position of its file, so each of these is one by itself.
        kept = [file for file in order.before.files("scores") if file not in lost]
        sound["scores"] = [Segment(files=[file], rows=1) for file in kept]
        order.purge = True
    order.before = order.before.model_copy(update={"tables": sound})
    order.redo |= affected((MAKERS[name] for name in damaged), order.settings)
    order.notes.append(f"Made damaged files again: {', '.join(damaged)}")

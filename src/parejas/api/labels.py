"""The calls that build a crowd-labelled dataset."""

from collections.abc import Iterable, Sequence
from typing import Literal, TypedDict, Unpack

lazy from dask.system import CPU_COUNT

from parejas.api.arguments import Scale, Where, as_names, as_path, as_paths
from parejas.extras import needing_extra
lazy from parejas.labels import sampling
lazy from parejas.labels.aggregating import aggregate
lazy from parejas.labels.batches import Batch, Request, export_batch
lazy from parejas.labels.figures import Aggregated
lazy from parejas.labels.sampling import Sampled
lazy from parejas.labels.settings import Settings
lazy from parejas.progress import Progress
lazy from parejas.store.files import table_writer


class BatchOptions(TypedDict, total=False):
    """The fields of `parejas.labels.batches.Request`."""

    task: Literal["similarity", "entailment"] | None
    columns: Sequence[str]
    votes: int | None
    per_page: int
    gold_scale: Scale
    seed: int
    overwrite: bool


class VoteOptions(TypedDict, total=False):
    """The fields of `parejas.labels.settings.Settings`."""

    task: Literal["similarity", "entailment", "classes"] | None
    method: Literal["majority", "dawid-skene"]
    votes: int | None
    control_accuracy: float
    seed: int
    skip_bad: bool
    item_column: str | None
    worker_column: str | None
    label_column: str | None


def sample(
    run: Where,
    out: Where | None = None,
    *,
    count: int = 500,
    seed: int = 0,
    exclude: Where | Iterable[Where] = (),
    overwrite: bool = False,
    progress: bool = True,
) -> Sampled:
    """Draw pairs for people to label, balanced across the scale and across sources.

    The run keeps a record of their sentences, and its training exports leave those out.
    """
    request = sampling.Request.load({"count": count, "seed": seed, "exclude": as_names(exclude)})
    write = table_writer(as_path(out), overwrite)
    sampled = sampling.sample_run(run, request, CPU_COUNT, Progress(progress).say)
    write(sampled.items)
    return sampled


def labels_export(
    items: Where | Iterable[Where],
    out: Where,
    *,
    controls: Where | Iterable[Where] = (),
    progress: bool = True,
    **options: Unpack[BatchOptions],
) -> Batch:
    """Write an annotation batch for Mechanical Turk and Label Studio to the folder `out`.

    `controls` has gold pairs, some of which are hidden among the items.
    """
    files, gold, request = as_paths(items), as_paths(controls), Request.load(options)
    return export_batch(files, gold, as_paths(out)[0], request, Progress(progress).say)


@needing_extra()
def labels_aggregate(
    files: Where | Iterable[Where],
    out: Where | None = None,
    *,
    batch: Where | Iterable[Where] = (),
    config: Where | None = None,
    overwrite: bool = False,
    progress: bool = True,
    **options: Unpack[VoteOptions],
) -> Aggregated:
    """Turn files of votes into a label for each item, with figures of agreement.

    `batch` is the folder from `labels_export`. The folder `out` gets the gold file, a report and
    any top-up batch. Options given here override those of the TOML file `config`.
    """
    settings, say = Settings.load(options, as_path(config)), Progress(progress).say
    return aggregate(as_paths(files), as_paths(batch), as_path(out), overwrite, settings, say)

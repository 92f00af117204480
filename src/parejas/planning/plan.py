"""The estimate for one call of `mine`."""

import time

from pydantic import BaseModel

from parejas.cluster.local import worker_layout
from parejas.flows.run import Update
from parejas.planning import costs
from parejas.planning.costs import Size, Span
from parejas.planning.sampling import sample_of
from parejas.similarity.encoder import load_encoder
from parejas.similarity.models import cached_export
from parejas.similarity.scorer import read_calibration
from parejas.stages.ordering import duration, rebuild_cost

TIMED_SENTENCES = 48


class Plan(BaseModel):
    """Of the input that is new. Each pair of numbers is a low and a high estimate."""

    files: int = 0
    documents: int = 0
    sentences: int = 0
    pairs: tuple[int, int] = (0, 0)
    cores: int
    seconds: Span = (0, 0)
    memory_bytes: int = 0
    disk_bytes: int = 0
    peak_disk_bytes: int = 0
    rebuild: str = ""  # what one would cost

    def summary(self) -> dict[str, str]:
        figures = {
            "New files": f"{self.files:,}",
            "Documents": f"about {self.documents:,}",
            "Sentences": f"about {self.sentences:,}",
            "Pairs": "{:,} to {:,}".format(*self.pairs),
            "Time": "{} to {}".format(*map(duration, self.seconds))
            + f" on {self.cores} cores here",
            "Memory": f"up to {in_bytes(self.memory_bytes)}",
            "Disk": f"{in_bytes(self.disk_bytes)}, and {in_bytes(self.peak_disk_bytes)} meanwhile",
        }
        rebuild = {"Rebuild": self.rebuild} if self.rebuild else {}
        return (figures if self.files else {"Input": "nothing new"}) | rebuild


def plan_update(update: Update) -> Plan:
    update.checked_gold()
    manifest, settings = update.run.manifest(), update.settings
    order, changes = update.order(manifest, update.inputs(manifest))
    update.require_rebuild(order, changes)
    rebuild = rebuild_cost(order, changes) if changes else ""
    workers, threads = worker_layout(settings.workers)
    if not (new := [file for _, file in order.inputs.new()]):
        return Plan(cores=workers * threads, rebuild=rebuild)
    sample = sample_of(new)
    sentences = sample.sentences * costs.DISTINCT
    size = Size(
        sentences,
        characters=sum(map(len, sample.texts)) / max(1, len(sample.texts)),
        reading=sample.seconds / max(1, sentences),
        encoding=_encoding(
            settings.model or read_calibration(settings.scorer).members[0].model, sample.texts
        ),
        stored=manifest.report["sentences"]["kept"] if manifest.increments else 0,
        min_score=settings.min_score,
        exhaustive=settings.exhaustive,
    )
    disk, peak = map(rounded, size.disk())
    low, high = map(rounded, size.pairs())
    return Plan(
        files=len(new),
        documents=rounded(sample.documents),
        sentences=rounded(sentences),
        pairs=(
            low,
            max(high, min(rounded(sentences / 2), 50)),
        ),  # A tiny corpus is often all pairs.
        cores=workers * threads,
        seconds=size.seconds(workers * threads),
        memory_bytes=costs.memory(workers),
        disk_bytes=disk,
        peak_disk_bytes=peak,
        rebuild=rebuild,
    )


def _encoding(model: str, texts: list[str]) -> Span:
    """Timed here if the model is ready. A dry run fetches nothing."""
    if len(texts) < 10 * TIMED_SENTENCES or not (export := cached_export(model)):
        return costs.ENCODING
    encoder, timed = load_encoder(export, 1), texts[:: len(texts) // TIMED_SENTENCES]
    encoder.vectors(timed)  # The first pass builds kernels.
    start = time.perf_counter()
    encoder.vectors(timed)
    each = (time.perf_counter() - start) / sum(map(len, timed))
    return each, 1.5 * each


def rounded(number: float) -> int:
    return round(float(f"{number:.2g}"))


def in_bytes(count: float) -> str:
    return (
        f"{float(f'{count / 1e9:.2g}'):,g} GB" if count >= 1e9 else f"{max(1, count / 1e6):.0f} MB"
    )

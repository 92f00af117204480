"""Which of a run's pairs an export takes."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from parejas.arrays import Flags, Ints
from parejas.errors import InputError
from parejas.exporting.changes import Changes
from parejas.exporting.exclusion import Exclusion
from parejas.exporting.request import Request
from parejas.exporting.splits import CROSSING, splits_of
from parejas.ids import lots_of, source_id
from parejas.stages.finished import FinishedRun, ids_in
from parejas.store.sampled import sampled_sentences


class Choice:
    """`pairs` has the pairs that are left, with their `split`, and `dropped` counts the others."""

    def __init__(self, run: FinishedRun, request: Request) -> None:
        _require_mined(run, request)
        self.run, self.request = run, request
        self._exclusions = {
            "an excluded sentence, or a near-copy of one": Exclusion(request.exclude),
            "a sampled sentence, or a near-copy of one": Exclusion(
                sentences=_sampled(run, request)
            ),
        }
        self.sources = [source_id(name) for name in request.sources]
        self.splits = splits_of(run, request.shares) if request.splits else None
        split = self.splits.of_pairs(run.pairs) if self.splits else [0] * len(run.pairs)
        self.pairs = run.pairs.append_column("split", pa.array(split, pa.int8()))
        self.dropped: dict[str, int] = {}

        self.changes = None if request.since is None else Changes(run, request.since)
        if self.changes:
            self.keep(
                self.changes.are_new(self.pairs), f"unchanged since increment {request.since}"
            )
        if request.min_score is not None:
            self.keep(self["score"] >= request.min_score, f"a score under {request.min_score:g}")
        self.keep(self["score"] <= request.max_score, f"a score over {request.max_score:g}")
        if least := request.min_confidence:
            self.keep(self["confidence"] >= least, f"a confidence under {least:g}")
        if kinds := request.kinds or (["paraphrase"] if request.training else []):
            self.keep(np.isin(self["kind"], kinds), "another kind")
        if self.sources:
            sides = [[source_id(s) in self.sources for s in self[f"source{n}"]] for n in (1, 2)]
            self.keep(np.all(sides, axis=0), "another source")
        for reason, exclusion in self._exclusions.items():
            if exclusion:
                sides = [list(map(exclusion.covers, self[f"sentence{n}"])) for n in (1, 2)]
                self.keep(~np.any(sides, axis=0), reason)
        self.keep(self["split"] != CROSSING, "its two sides are in different splits")

    def __getitem__(self, column: str) -> Ints:
        values: Ints = self.pairs[column].to_numpy()
        return values

    def excludes(self, sentence: str) -> bool:
        return any(exclusion.covers(sentence) for exclusion in self._exclusions.values())

    def keep(self, kept: Flags | np.bool_, reason: str) -> None:
        before = len(self.pairs)
        self.pairs = self.pairs.filter(pa.array(kept, pa.bool_()))
        self.dropped[reason] = before - len(self.pairs)

    def lots(self, ids: Ints) -> Ints:
        return lots_of(ids, self.request.seed)

    def draw(self, count: int) -> None:
        ranks = self.lots(ids_in(self.pairs, "pair_id")).argsort().argsort()
        self.keep(ranks < count, "not drawn")


def _sampled(run: FinishedRun, request: Request) -> list[str]:
    """People label these, so a model that was trained on them could not be tested on them."""
    for_training = request.training or request.splits or request.format == "huggingface"
    if request.keep_sampled or not for_training:
        return []
    ids = sampled_sentences(run.folder)
    return run.texts(ids[run.shards.holds(run.provenance.sentences, ids)])


def _require_mined(run: FinishedRun, request: Request) -> None:
    """A filter that the run cannot meet would give a smaller result that looks whole."""
    path, floor = run.folder, run.settings["min_score"]
    lowest = request.max_score if request.min_score is None else request.min_score
    if lowest < floor:
        raise InputError(
            f"{path} holds only pairs that score {floor:g} or more. Mine with --min-score "
            f"{lowest:g}, or use --training scored for pairs across the scale."
        )
    if missing := [kind for kind in request.kinds if kind not in run.settings["kinds"]]:
        raise InputError(f"{path} was mined without the kind {missing[0]}. Mine with --kinds.")
    if request.min_confidence and not run.manifest.report["calibrated"]:
        raise InputError(f"{path} has no confidences, because its scorer is not calibrated.")
    if request.since is None:  # A nightly export must outlive a source that is forgotten.
        _require_sources(run, [*request.sources, *request.licences])


def _require_sources(run: FinishedRun, names: Iterable[str]) -> None:
    for name in names:
        if source_id(name) not in run.sources:
            known = ", ".join(sorted(run.sources.values()))[:500]
            raise InputError(f"{run.folder} has no source {name}. It has: {known}.")

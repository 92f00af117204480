"""The figures of an aggregation, for programs and for the report."""

from collections import Counter
from pathlib import Path
from statistics import fmean

import numpy as np
from pydantic import BaseModel

from parejas.arrays import groups_of, rows_of
from parejas.evaluation.cells import coded
from parejas.labels.agreement import agreement
from parejas.labels.ballots import Annotator, Ballots, Votes
from parejas.labels.consensus import Verdicts
from parejas.labels.schemes import Label


class Figures(BaseModel):
    pairs: int
    annotators: int
    votes: int
    fleiss_kappa: float | None
    observed_agreement: float | None
    krippendorff_alpha: float | None
    ties: int
    accuracy: float | None  # against a column of gold beside the votes
    distribution: dict[str, int]  # of the items' labels, with scores rounded
    distribution_percent: dict[str, float]


class Group(Figures):
    dataset: str
    split: str


class Aggregated(Figures):
    task: str
    method: str
    unscreened: Figures  # with rejected work, and the annotators who failed the controls
    groups: list[Group]
    left_out: dict[str, int]  # votes, by reason
    skipped_rows: list[str]  # where the first ones are
    people: list[Annotator]
    labels: dict[str, Label]
    tied: list[str]
    top_up: dict[str, int]  # the further votes that each tied or short item needs
    files: list[Path] = []

    def rows(self) -> dict[str, Figures]:
        rows: dict[str, Figures] = {"All": self}
        if self.unscreened.votes != self.votes:
            rows["Before screening"] = self.unscreened
        return rows | {f"{g.dataset} {g.split}".strip() or "(none)": g for g in self.groups}

    def notes(self) -> list[str]:
        notes = [f"{n:,} votes are left out: {reason}." for reason, n in self.left_out.items()]
        if self.top_up:
            notes.append(f"{len(self.top_up):,} items are tied or short of votes.")
        return notes


def figures_of(votes: Votes, verdicts: Verdicts, ballots: Ballots) -> Figures:
    """`verdicts` may have other items too."""
    scheme, own = ballots.scheme, {n: verdicts[n] for n in np.unique(votes["item"]).tolist()}
    counts = Counter(scheme.band(verdict.label) for verdict in own.values())
    order = [option.value for option in scheme.options] or sorted(counts)
    golds = ((verdict.label, ballots.items[item].gold) for item, verdict in own.items())
    right = [scheme.agrees(label, gold) for label, gold in golds if gold is not None]
    return Figures(
        pairs=len(own),
        annotators=len(np.unique(votes["annotator"])),
        votes=len(votes["item"]),
        **agreement(votes["item"], votes["label"], ballots.labels)._asdict(),
        ties=sum(verdict.tied for verdict in own.values()),
        accuracy=fmean(right) if right else None,
        distribution={label: counts[label] for label in order},
        distribution_percent={label: round(100 * counts[label] / len(own), 2) for label in order},
    )


def group_figures(verdicts: Verdicts, ballots: Ballots) -> list[Group]:
    """For each split of each dataset, and for the whole of a dataset that has several."""
    names, codes = coded((item.dataset, item.split) for item in ballots.items)
    homes = codes[ballots.kept["item"]]
    parts = {names[homes[rows[0]]]: rows for rows in groups_of(homes)}
    splits = Counter(dataset for dataset, _ in parts)
    for dataset in splits if len(splits) > 1 else ():
        if splits[dataset] > 1:
            parts[dataset, ""] = np.concatenate([parts[n] for n in parts if n[0] == dataset])
    return [
        Group(
            dataset=dataset,
            split=split,
            **dict(figures_of(rows_of(ballots.kept, parts[dataset, split]), verdicts, ballots)),
        )
        for dataset, split in sorted(parts)
        if list(parts) != [("", "")]
    ]

"""The figures of an aggregation, for programs and for the report."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path
from statistics import fmean

from pydantic import BaseModel

from parejas.labels.agreement import agreement
from parejas.labels.ballots import Annotator, Ballots, Votes
from parejas.labels.consensus import Verdict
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


def figures_of(votes: Votes, verdicts: Mapping[str, Verdict], ballots: Ballots) -> Figures:
    scheme = ballots.scheme
    counts = Counter(scheme.band(verdicts[item].label) for item in votes)
    order = [option.value for option in scheme.options] or sorted(counts)
    golds = {item: gold for item in votes if (gold := ballots.items[item].gold) is not None}
    right = [scheme.agrees(verdicts[item].label, gold) for item, gold in golds.items()]
    return Figures(
        pairs=len(votes),
        annotators=len({vote.annotator for own in votes.values() for vote in own}),
        votes=sum(map(len, votes.values())),
        **agreement([vote.label for vote in own] for own in votes.values())._asdict(),
        ties=sum(verdicts[item].tied for item in votes),
        accuracy=fmean(right) if right else None,
        distribution={label: counts[label] for label in order},
        distribution_percent={label: round(100 * counts[label] / len(votes), 2) for label in order},
    )


def groups_of(verdicts: Mapping[str, Verdict], ballots: Ballots) -> list[Group]:
    """For each split of each dataset, and for the whole of a dataset that has several."""
    parts: dict[tuple[str, str], Votes] = defaultdict(dict)
    for item, own in ballots.kept.items():
        parts[ballots.items[item].dataset, ballots.items[item].split][item] = own
    splits = Counter(dataset for dataset, _ in parts)
    for (dataset, split), votes in list(parts.items()):
        if split and splits[dataset] > 1 and len(splits) > 1:
            parts[dataset, ""] |= votes
    return [
        Group(dataset=dataset, split=split, **dict(figures_of(votes, verdicts, ballots)))
        for (dataset, split), votes in sorted(parts.items())
        if list(parts) != [("", "")]
    ]

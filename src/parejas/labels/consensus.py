"""One label for each item, from its votes."""

from collections import Counter
from math import fsum
from typing import NamedTuple

from parejas.errors import InputError
from parejas.ids import content_id
from parejas.labels.ballots import Vote, Votes
from parejas.labels.schemes import SIMILARITY, Label, Scheme
from parejas.labels.settings import Settings


class Verdict(NamedTuple):
    label: Label
    tied: bool
    dissent: float  # the standard deviation of scores, or the share of votes for other classes


def verdicts(votes: Votes, scheme: Scheme, settings: Settings) -> dict[str, Verdict]:
    if scheme is SIMILARITY:
        if settings.method != "majority":
            raise InputError("Dawid-Skene is for classes, and these votes are scores.")
        return {item: _mean(own) for item, own in votes.items()}
    chosen = _dawid_skene(votes) if settings.method == "dawid-skene" else {}
    return {item: _most(item, own, settings.seed, chosen.get(item)) for item, own in votes.items()}


def _mean(votes: list[Vote]) -> Verdict:
    scores = [float(vote.label) for vote in votes]
    mean = fsum(scores) / len(scores)
    deviation = (fsum((score - mean) ** 2 for score in scores) / len(scores)) ** 0.5
    return Verdict(round(mean, 4), False, round(deviation, 4))


def _most(item: str, votes: list[Vote], seed: int, likeliest: list[Label] | None) -> Verdict:
    counts = Counter(vote.label for vote in votes)
    most = max(counts.values())
    leaders = [label for label, count in counts.items() if count == most]
    # The lot depends on the item alone, and not on the order of the files.
    chosen, *others = likeliest or leaders
    if others:
        chosen = min(chosen, *others, key=lambda label: content_id(seed, item, label))
    return Verdict(chosen, len(leaders) > 1, round(1 - counts[chosen] / len(votes), 4))


def _dawid_skene(votes: Votes) -> dict[str, list[Label]]:
    """The likeliest labels of each item."""
    import pandas as pd
    from crowdkit.aggregation import DawidSkene

    rows = sorted((item, *vote) for item, own in votes.items() for vote in own)
    # As numbers, since crowd-kit would mix a label such as "task" up with its own columns.
    table = pd.DataFrame(rows, columns=["task", "worker", "label"])
    table["label"], labels = pd.factorize(table["label"], sort=True)
    chances = DawidSkene().fit_predict_proba(table)
    best, names = chances.ge(chances.max(axis=1) - 1e-9, axis=0), labels[chances.columns].to_numpy()
    return {item: list(names[row]) for item, row in zip(best.index, best.to_numpy(), strict=True)}

"""One label for each item, from its votes."""

from typing import NamedTuple

import numpy as np

from parejas.arrays import Flags, Ints, run_starts
from parejas.errors import InputError
from parejas.ids import content_id, from_hex
from parejas.labels.ballots import Ballots, Votes
from parejas.labels.schemes import SIMILARITY, Label
from parejas.labels.settings import Settings
from parejas.labels.tally import Tally


class Verdict(NamedTuple):
    label: Label
    votes: int
    tied: bool
    dissent: float  # the standard deviation of scores, or the share of votes for other classes


Verdicts = dict[int, Verdict]  # by the item's position, and in that order


def verdicts(votes: Votes, ballots: Ballots, settings: Settings) -> Verdicts:
    tally = Tally.of(votes["item"], votes["label"])
    if ballots.scheme is SIMILARITY:
        if settings.method != "majority":
            raise InputError("Dawid-Skene is for classes, and these votes are scores.")
        means, variances = tally.moments(np.array(ballots.labels))
        labels, tied, dissent = means.round(4), np.zeros(len(means), bool), np.sqrt(variances)
    else:
        most = np.maximum.reduceat(tally.times, run_starts(tally.owner))
        leading = tally.times == most[tally.owner]
        owner, label = tally.owner[leading], tally.label[leading]
        if settings.method == "dawid-skene":
            owner, label = np.nonzero(_dawid_skene(votes, len(ballots.labels)))
        chosen = _by_lot(tally.items[owner], label, ballots, settings.seed)
        labels, tied = np.array(ballots.labels, object)[chosen], tally.by_item(leading) > 1
        agreeing = tally.by_item(tally.times * (tally.label == chosen[tally.owner]))
        dissent = 1 - agreeing / tally.votes
    columns = labels, tally.votes.astype(int), tied, dissent.round(4)
    each = map(Verdict, *(column.tolist() for column in columns), strict=True)
    return dict(zip(tally.items.tolist(), each, strict=True))


def _by_lot(item: Ints, label: Ints, ballots: Ballots, seed: int) -> Ints:
    """One of each item's labels. The lot depends on them alone, and not on the files' order."""
    lots = np.zeros(len(item), dtype=np.uint64)
    rivals = np.flatnonzero(np.bincount(item)[item] > 1)
    lots[rivals] = from_hex(
        content_id(seed, ballots.items[item[own]].id, ballots.labels[label[own]]) for own in rivals
    )
    return label[np.lexsort((lots, item))][run_starts(item)]


def _dawid_skene(votes: Votes, labels: int) -> Flags:
    """A row for each item that has votes, which marks its likeliest labels."""
    import pandas as pd
    from crowdkit.aggregation import DawidSkene

    table = pd.DataFrame(votes).rename(columns={"item": "task", "annotator": "worker"})
    found = DawidSkene().fit_predict_proba(table).sort_index()
    chances = found.reindex(columns=range(labels), fill_value=0).to_numpy()
    likeliest: Flags = chances >= chances.max(axis=1, keepdims=True) - 1e-9
    return likeliest

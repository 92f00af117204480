"""Fits the forecast of scores to all that a run has scored. Fit the scorer and the sketch first.

parejas mine DATA/news/spain-2023.jsonl.gz --out RUN --recall 0.995
python -m training.fit_forecast RUN
"""

import sys

import numpy as np
import torch

from parejas.arrays import Floats
from parejas.mining.forecast import SIGNS, WEIGHTS_FILE, network, word_signs
from parejas.mining.promise import CLUES, clues
from parejas.similarity.sketch import shipped_table
from parejas.stages.finished import FinishedRun
from parejas.store import tables
from parejas.store.run import RunFolder

LAYERS = {"word": (len(SIGNS), 16), "usual": (16, 24), "most": (16, 24), "higher": (24, 32)}
LAYERS |= {"lower": (24, 32), "clues": (len(CLUES), 32), "score": (32, 1)}
QUANTILE, EPOCHS, BLOCKS_A_STEP = 0.9, 20, 4


def fitted(batches: list[list[torch.Tensor]]) -> dict[str, Floats]:
    torch.manual_seed(0)
    weights = {}
    for name, (inputs, outputs) in LAYERS.items():
        weights[name] = (torch.randn(inputs, outputs) / (4 * inputs) ** 0.5).requires_grad_()
        weights[f"{name} bias"] = torch.full([outputs], 2.5 * (name == "score"), requires_grad=True)
    optimiser, steps = torch.optim.AdamW(weights.values()), -(-len(batches) // BLOCKS_A_STEP)
    rates = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1e-2, EPOCHS * steps)
    for _ in range(EPOCHS):
        # A block has pairs of one length, so a step takes several.
        for step in torch.randperm(len(batches)).split(BLOCKS_A_STEP):
            optimiser.zero_grad()
            for *inputs, scores in map(batches.__getitem__, step):
                errors = scores - network(weights, *inputs, torch)
                losses = torch.maximum(QUANTILE * errors, (QUANTILE - 1) * errors)
                (losses * (0.3 + (scores - 2).clip(0, 1))).sum().backward()
            optimiser.step()
            rates.step()
    return {name: own.detach().numpy() for name, own in weights.items()}


def main() -> None:
    run = FinishedRun(folder := RunFolder(sys.argv[1]), folder.finished(), print)
    scored = run.shards.joined(run.manifest.files("scores"), tables.SCORES)
    ids, pairs = np.unique(
        np.column_stack([scored["first"], scored["second"]]), return_inverse=True
    )
    known = run.shards.look_up(run.provenance.sentences, ids, ["text", "key_words", "length"])
    cosines = np.einsum("ij,ij->i", *run.sketches(ids)[pairs.T])
    hints = clues(shipped_table(), cosines, known["key_words"][pairs.T], known["length"][pairs.T])
    mean, deviation = hints.mean(axis=0), hints.std(axis=0)
    parts = (
        (signs, shares, (hints[rows] - mean) / deviation, scored["score"][rows])
        for rows, signs, shares in word_signs(known["text"], pairs)
    )
    weights = fitted([[torch.tensor(own, dtype=torch.float32) for own in part] for part in parts])
    weights["clues"] /= deviation[:, None]
    weights["clues bias"] -= mean @ weights["clues"]
    np.savez(WEIGHTS_FILE, **weights)


if __name__ == "__main__":
    main()

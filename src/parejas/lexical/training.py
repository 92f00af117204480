"""Trains the classifier. Of `parejas.lexical`, only this and the tagger import PyTorch."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch.nn import functional

from parejas.arrays import Floats, Ints
from parejas.errors import InputError
from parejas.evaluation.columns import is_held_out
from parejas.lexical import memory
from parejas.lexical.classifier import Classifier, Facts, Say
from parejas.lexical.features import Embedded, Resources, feature_names, pair_features
from parejas.lexical.memory import Memory
from parejas.lexical.network import layer_sizes, logits
from parejas.lexical.phrases import PhrasePair
from parejas.lexical.ppdb import Pack
from parejas.lexical.relations import RELATIONS, flipped
from parejas.similarity.calibration import Member
from parejas.similarity.models import ensure_export, portable

NETWORKS = 3
BATCH = 128
FEWEST_STEPS, FEWEST_EPOCHS, MOST_EPOCHS, USUAL_STEPS = 100, 10, 30, 2400
NOISE = 1.5  # larger than the vectors themselves, which a network would otherwise learn by heart
FORGOTTEN = 0.1  # of the pairs are shown without the memory, as pairs of new words will be


def for_training(
    pairs: Sequence[PhrasePair], excluded: Iterable[PhrasePair], say: Say
) -> list[PhrasePair]:
    """Without held-out splits, nor any pair that they or `excluded` have, in either order."""
    own = [pair for pair in pairs if not is_held_out(pair.split)]
    barred = {pair.key for pair in excluded} | {p.key for p in pairs if is_held_out(p.split)}
    kept = [pair for pair in own if pair.key not in barred]
    if pairs and not own:
        raise InputError("Every pair is in a dev or test split. Call the one to train on train.")
    if len(own) < len(pairs):
        say(f"{len(pairs) - len(own):,} pairs are in a dev or test split, and are left out.")
    if len(kept) < len(own):
        say(f"{len(own) - len(kept):,} pairs are left out: they or their reverses are held out.")
    return kept


def train(
    pairs: Sequence[PhrasePair],
    models: Sequence[str],
    wordnet: Sequence[str],
    ppdb: Sequence[str],
    seed: int,
    threads: int,
    say: Say,
) -> Classifier:
    if not 0 <= seed < 2**63:
        raise InputError(f"seed cannot be {seed}. Give a number from 0 to 2**63 - 1.")
    seen = {label for pair in pairs for label in (pair.label, flipped(pair.label))}
    if len(seen) < 2:
        raise InputError(f"Training needs pairs with two or more labels, and has {len(seen)}.")
    labelled = sorted((pair.lowered(), pair.label) for pair in pairs)
    pairs, labels = [pair for pair, _ in labelled], [RELATIONS.index(own) for _, own in labelled]
    known = Memory.of(pair._replace(label=label) for pair, label in labelled)
    resources, exports = (
        Resources(wordnet, ppdb, pairs, say),
        [ensure_export(m, say) for m in models],
    )

    say(f"Embedding the phrases of {len(pairs):,} pairs")
    embedded = Embedded.of(pairs, exports, threads)
    texts, cosines = embedded.projected(axes := embedded.axes())
    features = np.dstack([pair_features(pairs, known, resources, training=True), cosines])
    forgotten = np.random.default_rng(seed).random(len(pairs)) < FORGOTTEN
    features[:, forgotten, : len(memory.FEATURES)] = 0
    mean, deviation = features.mean(axis=(0, 1)), features.std(axis=(0, 1))
    # A feature that never varied, such as a tag, has weights that nothing has trained.
    scaling = np.stack([mean, (deviation > 1e-6) / (deviation + 0.1)]).astype(np.float32)
    features = (features - scaling[0]) * scaling[1]

    networks = []
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        for number in range(1, NETWORKS + 1):
            say(f"Training network {number} of {NETWORKS}")
            networks.append(_network(texts, embedded.rows, features, labels))
    facts = Facts(
        members=list(map(Member.of, models, exports, strict=True)),
        relations=[relation for relation in RELATIONS if relation in seen],
        features=feature_names(resources),
        networks=NETWORKS,
        wordnet=list(map(portable, wordnet)),
        ppdb=[f"{pack.size or 'xxxl'}={pack.path.absolute()}" for pack in map(Pack.named, ppdb)],
    )
    return Classifier(facts, known, axes, scaling, networks)


def _network(texts: Floats, rows: Ints, features: Floats, labels: list[int]) -> dict[str, Floats]:
    table, places, values, golds = map(torch.as_tensor, (texts, rows, features, labels))
    weights = {}
    for name, (inputs, outputs) in layer_sizes(2 * texts.shape[1], features.shape[2]).items():
        reach = (inputs * (4 if inputs < outputs else 1)) ** -0.5
        weights[name] = torch.empty(inputs, outputs).uniform_(-reach, reach).requires_grad_()
        weights[f"{name} bias"] = torch.zeros(outputs, requires_grad=True)

    batches = -(-len(labels) // BATCH)
    epochs = max(FEWEST_STEPS // batches, min(MOST_EPOCHS, USUAL_STEPS // batches), FEWEST_EPOCHS)
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=0.05, fused=True)
    rates = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, epochs * batches, pct_start=0.1)
    # Drawing new noise for every batch would take as long as the rest of the step.
    noise = NOISE * torch.randn(8192, 2 * texts.shape[1])
    for _ in range(epochs):
        for batch in torch.split(torch.randperm(len(labels)), BATCH):
            vectors = table[places[:, batch]].flatten(2)
            vectors += noise[torch.randint(len(noise), (2, len(batch)))]
            scores = logits(weights, vectors, values[:, batch], functional.dropout)
            optimiser.zero_grad()
            torch.autograd.backward(functional.cross_entropy(scores, golds[batch]))
            optimiser.step()
            rates.step()
    return {name: own.detach().numpy() for name, own in weights.items()}

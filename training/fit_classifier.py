"""Trains the classifier that ships.

Published data gives it no pair of a test set, in either order. Our own word lists stay whole, or it
would not know "dog, cat", so benchmarks leave the pairs of those lists out of its figures.
"""

import os
import random

from parejas.lexical.classifier import SHIPPED
from parejas.lexical.phrases import PhrasePair
from parejas.lexical.training import for_training, train
from parejas.similarity.models import DEFAULT_MODEL
from training.lexical_data import pavlick, relation_set, spanish_hypernyms
from training.listed_pairs import listed_pairs
from training.wordnet_pairs import from_wordnet, spanish_nouns

SPANISH = {"equivalent": 4500, "forward": 3000, "alternative": 1000, "opposite": 1500}
SPANISH |= {"other-related": 2500, "unrelated": 4000}
ENGLISH = {"equivalent": 1500, "forward": 1500, "alternative": 700, "opposite": 1000}


def strangers(pairs: list[PhrasePair], count: int) -> list[PhrasePair]:
    """The same words at random. Without these, a word's usual label would pass for its pair's."""
    lots, related = random.Random(0), [pair for pair in pairs if pair.label != "unrelated"]
    drawn = (lots.sample(related, 2) for _ in range(count))
    mixed = (PhrasePair(one.first, lots.choice(two[:2]), label="unrelated") for one, two in drawn)
    return [pair for pair in mixed if len(pair.key) == 2]


def training_pairs() -> list[PhrasePair]:
    crowd, tests = pavlick()
    tests += relation_set("evalution/test") + relation_set("cogalex5/test")
    tests += spanish_hypernyms("test")
    # A later label replaces an earlier one.
    english = from_wordnet("en", ENGLISH)
    spanish = spanish_nouns(7000) + from_wordnet("es", SPANISH) + spanish_hypernyms("training")
    pairs = strangers(english, 3000) + strangers(spanish, 14_000) + english + spanish
    pairs += relation_set("evalution/train") + relation_set("cogalex5/train") + crowd
    pairs = [*for_training(pairs, tests, print), *listed_pairs()]
    return list({pair.key: pair for pair in pairs}.values())


if __name__ == "__main__":
    threads = os.process_cpu_count() or 1
    train(training_pairs(), [DEFAULT_MODEL], [], [], 0, threads, print).save(SHIPPED)

"""Trains the classifier that ships. No pair of a test set, in either order, is in its data."""

import os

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


def training_pairs() -> list[PhrasePair]:
    crowd, tests = pavlick()
    tests += relation_set("evalution/test") + relation_set("cogalex5/test")
    tests += spanish_hypernyms("test")
    # A later label replaces an earlier one.
    pairs = spanish_nouns(7000) + from_wordnet("en", ENGLISH) + from_wordnet("es", SPANISH)
    pairs += spanish_hypernyms("training")
    pairs += relation_set("evalution/train") + relation_set("cogalex5/train") + crowd
    pairs += listed_pairs()
    return for_training(list({pair.key: pair for pair in pairs}.values()), tests, print)


if __name__ == "__main__":
    threads = os.process_cpu_count() or 1
    train(training_pairs(), [DEFAULT_MODEL], [], [], 0, threads, print).save(SHIPPED)

"""Build sets for lexical entailment, classify pairs of phrases, and mine them from a run."""

from parejas.cli.lexical import classify, evaluate, intersect, mine, sample, train

COMMANDS = (sample, intersect, train, evaluate, classify, mine)

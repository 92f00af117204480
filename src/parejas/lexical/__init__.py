"""Lexical entailment: PPDB, entailment benchmarks, the classifier, and phrase tables."""

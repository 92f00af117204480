"""Mines Spanish sentence pairs, scored from 0 to 4 for similarity."""

from parejas import telemetry
from parejas.api.corpora import collect, download, sentences
from parejas.api.exporting import export
from parejas.api.labels import labels_aggregate, labels_export, sample
from parejas.api.lexical import (
    lexical_classify,
    lexical_evaluate,
    lexical_intersect,
    lexical_mine,
    lexical_sample,
    lexical_train,
)
from parejas.api.mining import certificates, clean, forget, mine, plan, schedule
from parejas.api.scoring import evaluate, fit, score, score_files
from parejas.errors import InputError, ParejasError
from parejas.version import __version__

__all__ = [
    "InputError",
    "ParejasError",
    "__version__",
    "certificates",
    "clean",
    "collect",
    "download",
    "evaluate",
    "export",
    "fit",
    "forget",
    "labels_aggregate",
    "labels_export",
    "lexical_classify",
    "lexical_evaluate",
    "lexical_intersect",
    "lexical_mine",
    "lexical_sample",
    "lexical_train",
    "mine",
    "plan",
    "sample",
    "schedule",
    "score",
    "score_files",
    "sentences",
]

telemetry.turn_off()

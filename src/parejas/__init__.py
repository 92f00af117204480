"""Mines Spanish sentence pairs, scored from 0 to 4 for similarity."""

from parejas import telemetry
from parejas.api import evaluate, fit, mine, score, score_files
from parejas.errors import InputError, ParejasError
from parejas.version import __version__

__all__ = [
    "InputError",
    "ParejasError",
    "__version__",
    "evaluate",
    "fit",
    "mine",
    "score",
    "score_files",
]

telemetry.turn_off()

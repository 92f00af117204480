"""Mines Spanish sentence pairs, scored from 0 to 4 for similarity."""

from parejas import telemetry
from parejas.api import (
    certificates,
    clean,
    collect,
    download,
    evaluate,
    export,
    fit,
    forget,
    mine,
    plan,
    schedule,
    score,
    score_files,
    sentences,
)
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
    "mine",
    "plan",
    "schedule",
    "score",
    "score_files",
    "sentences",
]

telemetry.turn_off()

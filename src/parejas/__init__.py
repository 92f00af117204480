"""Mines Spanish sentence pairs, scored from 0 to 4 for similarity."""

from parejas import telemetry
from parejas.api import mine, score
from parejas.errors import InputError, ParejasError
from parejas.version import __version__

__all__ = ["InputError", "ParejasError", "__version__", "mine", "score"]

telemetry.turn_off()

"""Mines Spanish sentence pairs, scored from 0 to 4 for similarity."""

from parejas import telemetry
from parejas.api import mine, score
from parejas.errors import InputError, ParejasError

__all__ = ["InputError", "ParejasError", "mine", "score"]
__version__ = "0.1.0"

telemetry.turn_off()

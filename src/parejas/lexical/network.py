"""The classifier's network. PyTorch trains this function, and NumPy runs it."""

from collections.abc import Callable, Mapping
from typing import Any

from parejas.lexical.relations import FLIPPED, RELATIONS

PROJECTED, HIDDEN, TOP = 128, 256, 128
OTHER = [1, 0]  # the other order of a pair


def layer_sizes(vector: int, features: int) -> dict[str, tuple[int, int]]:
    """The inputs and outputs of each layer."""
    meeting = dict.fromkeys(("own", "other", "alike", "across"), (PROJECTED, HIDDEN))
    return meeting | {
        "kind": (vector, PROJECTED),
        "sense": (vector, PROJECTED),
        "own features": (features, HIDDEN),
        "other features": (features, HIDDEN),
        "top": (HIDDEN, TOP),
        "out": (TOP, len(RELATIONS)),
    }


def logits(
    weights: Mapping[str, Any],
    vectors: Any,
    features: Any,
    dropout: Callable[[Any, float], Any] = lambda values, share: values,
) -> Any:
    """It reads each pair in both orders and adds the two, so a swap only flips the direction."""

    def layer(name: str, values: Any, dropped: float = 0) -> Any:
        return dropout(values, dropped) @ weights[name] + weights[f"{name} bias"]

    kind, sense = layer("kind", vectors).clip(min=0), layer("sense", vectors)
    meeting = {
        "own": kind,
        "other": kind[OTHER],
        "alike": sense * sense[OTHER],
        "across": kind * sense[OTHER],
    }
    hidden = layer("own features", features) + layer("other features", features[OTHER])
    hidden += sum(layer(name, values, 0.3) for name, values in meeting.items())
    out = layer("out", layer("top", hidden.clip(min=0), 0.15).clip(min=0))
    return out[0] + out[1][:, FLIPPED]

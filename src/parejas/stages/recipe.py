"""All that shapes a run's pairs, and which stages must be done again when a part of it changes."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from xxhash import xxh3_64_hexdigest

from parejas.settings import Settings
from parejas.similarity.scorer import Scorer, load_scorer, read_calibration
from parejas.similarity.words import WEIGHTS

# Raise one when its stage gives other results, so that users' runs are rebuilt and not mixed.
VERSIONS = {"split": 1, "sketch": 1, "search": 1, "score": 1}
_WEIGHTS = {
    "sketch": ["sketch.npz"],
    "search": ["promise.json"],
    "score": ["idf.json", "names.txt"],
}

# In order. Each has the stages that follow from it, and its names in the flow.
_STAGES = {
    "read": ([], ["read"]),
    "split": (["sketch"], ["split", "drop duplicates"]),
    "sketch": (["search"], ["sketch"]),
    "search": (["select"], ["index", "find neighbours"]),
    "score": (["search"], ["gate", "score"]),
    "rescore": (["select"], ["rescore"]),
    "select": ([], ["review", "select", "write"]),
}
_SETTINGS = {
    "exhaustive": "sketch",
    **dict.fromkeys(["min_score", "recall", "kinds", "keep_doubtful"], "search"),
    **dict.fromkeys(["same_document", "different_outlets", "window_days"], "search"),
    "pairs_per_sentence": "select",
}
_OTHERS = {
    **{
        f"{stage} version": (stage, f"an upgrade has changed the {stage} stage")
        for stage in VERSIONS
    },
    "against": ("search", "--against has been added or dropped"),
    "scorer": ("score", "the scorer has changed"),
    "rescore": ("rescore", "the scorer of --rescore has changed"),
}
# The stage that makes each table that can be made again. `stages.ordering` loses only the files of
# `scores` that are damaged, and a search then finds the pairs that they held.
MAKERS = {
    **dict.fromkeys(["occurrences", "sentences"], "split"),
    "sketches": "sketch",
    **dict.fromkeys(["places", "cells", "gate", "twins", "scores"], "search"),
    **dict.fromkeys(["stories", "families", "rescores", "pairs"], "select"),
}


def recipe_of(settings: Settings, across: bool) -> dict[str, Any]:
    """It loads no model."""

    def digest(*parts: bytes) -> str:
        return xxh3_64_hexdigest(b"".join(parts))

    def calibration(scorer: str) -> str:
        saved = read_calibration(scorer).model_dump_json(exclude={"cross_validated"})
        return digest(saved.encode())

    recipe = settings.model_dump(include=set(_SETTINGS)) | {"kinds": sorted(set(settings.kinds))}
    for stage, version in VERSIONS.items():
        weights = ((WEIGHTS / name).read_bytes() for name in _WEIGHTS.get(stage, []))
        recipe[f"{stage} version"] = f"{version}-{digest(*weights)}"
    return recipe | {
        "against": across,
        # A model in a folder may be moved. `model_changes` knows it by what it does.
        "scorer": [calibration(settings.scorer), settings.model and Path(settings.model).name],
        "rescore": settings.rescore and calibration(settings.rescore),
    }


def changes(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, str]:
    """Each difference in words, with the first stage that it affects."""
    found = {}
    for name in (name for name in new if old and old.get(name) != new[name]):
        stage, words = _OTHERS.get(name) or (
            _SETTINGS[name],
            f"it was made with {name} = {old.get(name)!r}",
        )
        found[words] = stage
    return found


def scorers_of(settings: Settings, say: Callable[[str], None]) -> list[Scorer]:
    """The one that mines, and any that rescores."""
    scorers = [load_scorer(settings.scorer, settings.model, say)]
    return scorers + ([load_scorer(settings.rescore, say=say)] if settings.rescore else [])


def described(scorer: Scorer) -> dict[str, Any]:
    facts = {"model", "revision", "backend", "digest", "agreement", "fingerprint"}
    models = [export.model_dump(mode="json", include=facts) for export in scorer.exports]
    return {"name": scorer.name, "digest": scorer.digest, "models": models}


def model_changes(recorded: list[dict[str, Any]], scorers: list[Scorer]) -> dict[str, str]:
    """What only the loaded models can show. An export for another processor is no change."""
    found = {}
    for stage, old, scorer in zip(("score", "rescore"), recorded, scorers, strict=False):
        for model, export in zip(old["models"], scorer.exports, strict=False):
            one, two = model["fingerprint"], export.fingerprint
            if len(one) != len(two) or not np.allclose(one, two, atol=1e-3):
                found[f"the model {export.model} has changed"] = stage
            elif model["backend"] != export.backend:
                found[f"it was scored with {model['backend']}, not {export.backend}"] = stage
    return found


def affected(stages: Iterable[str], settings: Settings) -> set[str]:
    """These stages, and all that follow from them."""
    due = set(stages)
    due |= {"sketch"} if "score" in due and settings.exhaustive else set()
    due |= {"rescore"} if "score" in due and settings.rescore else set()
    while more := {later for stage in due for later in _STAGES[stage][0]} - due:
        due |= more
    return due


def flow_stages(stages: Iterable[str]) -> list[str]:
    return [name for stage, (_, names) in _STAGES.items() if stage in stages for name in names]

"""Finds the export of a model in the user's cache, and has it made if it is missing."""

import hashlib
import json
import os
from collections.abc import Callable
from pathlib import Path

import numpy as np
from pydantic import BaseModel, ConfigDict
lazy import openvino as ov

from parejas import child
from parejas.cache import cache_folder
from parejas.errors import InputError

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
EXPORT_VERSION = 3
NETWORK_FILE = "network.blob"
EMBEDDINGS_FILE = "embeddings.npy"
TOKENIZER_FILE = "tokenizer.json"
FACTS_FILE = "export.json"
FINGERPRINT_SENTENCE = "El tren de la mañana llegó a la estación con veinte minutos de retraso."


class Export(BaseModel):
    """A model made ready for this processor."""

    model_config = ConfigDict(frozen=True)

    folder: Path
    model: str
    revision: str | None  # the hub's commit; a model from a folder has none
    backend: str
    digest: str
    agreement: dict[str, float]  # the worst cosine to fp32 of each back end that was tried
    dimensions: int
    max_tokens: int
    pad_id: int
    prompt: str
    # The start of the fp32 vector of a fixed sentence. It identifies a model under any name.
    fingerprint: tuple[float, ...]
    # One minus the usual cosine, and alignment, of unrelated sentences.
    spread: tuple[float, float] = (1.0, 1.0)

    def __hash__(self) -> int:
        return hash(self.digest)


def portable(name: str) -> str:
    """A path in full, so that it serves from any working folder. A hub name stays as it is."""
    return str(path.absolute()) if (path := Path(name).expanduser()).exists() else name


def export_folder(model: str, judge: bool = False) -> Path:
    """A compiled network suits one runtime and processor, and machines may share a home folder."""
    core = ov.Core()
    key: list[object] = [
        EXPORT_VERSION,
        ov.get_version(),
        core.get_property("CPU", "FULL_DEVICE_NAME"),
        core.get_property("CPU", "OPTIMIZATION_CAPABILITIES"),
        np.show_config(mode="dicts")["SIMD Extensions"],
    ]
    if Path(model).is_dir():
        files = sorted(path for path in Path(model).resolve().rglob("*") if path.is_file())
        key += [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    else:
        key.append(model)
    if judge:
        key.append("judge")
    return cache_folder("models") / hashlib.sha256(json.dumps(key).encode()).hexdigest()[:24]


def cached_export(model: str, judge: bool = False) -> Export | None:
    folder = export_folder(model, judge)
    needed = (FACTS_FILE, NETWORK_FILE, EMBEDDINGS_FILE, TOKENIZER_FILE)
    if not all((folder / name).exists() for name in needed):
        return None
    return Export(folder=folder, **json.loads((folder / FACTS_FILE).read_bytes()))


def ensure_export(
    model: str, say: Callable[[str], None] = lambda _: None, judge: bool = False
) -> Export:
    """The export of `model`, a hub name or a folder."""
    if (copies := os.environ.get("PAREJAS_MODELS")) and Path(copies, model).is_dir():
        model = str(Path(copies, model))
    if export := cached_export(model, judge):
        return export
    say(f"Fetching and exporting {model}. This happens once, and takes a minute or two.")
    # In its own process: PyTorch is slow to import, and its OpenMP can clash with that of FAISS.
    with child.running(
        f"Exporting the model {model}",
        "parejas.similarity.export",
        model,
        "judge" if judge else "encoder",
    ) as helper:
        problem = helper.answer()
    if export := cached_export(model, judge):
        return export
    raise InputError(problem or f"The files of the model {model} changed during its export.")

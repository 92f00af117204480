"""Exports a model to the fastest back end that gives right answers on this processor.

Run as a child process by `parejas.similarity.models.ensure_export`.
"""

import hashlib
import json
import shutil
import sys
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
import openvino as ov
from filelock import FileLock

from parejas import child
from parejas.arrays import Floats, unit_rows
from parejas.errors import InputError
from parejas.similarity import conflicts, models
from parejas.similarity.alignment import spread_of
from parejas.similarity.convolutions import has_slow_products, with_convolutions
from parejas.similarity.cpu import Processor, network_inputs, runtime_settings
from parejas.similarity.encoder import Encoder, Tokeniser
from parejas.similarity.judge import Judge, pair_windows
from parejas.similarity.models import FINGERPRINT_SENTENCE
from parejas.similarity.network import Window, load_tokenizer

INT8 = "openvino-int8"
WORST_COSINE = 0.97
MEAN_COSINE = 0.995


def sample_sentences() -> tuple[list[str], list[str]]:
    """Model-written sentences on unrelated subjects: those to calibrate on and those to check."""
    lines = (files("parejas.similarity") / "sample-sentences.txt").read_text("utf-8").splitlines()
    return [line for i, line in enumerate(lines) if i % 4], lines[::4]


def sample_pairs() -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """The same for a judge."""
    cases = map(json.loads, conflicts.EXAMPLES.read_text("utf-8").splitlines())
    pairs = [(case["sentence1"], case["sentence2"]) for case in cases]
    return pairs[1::5], pairs[::10]


def backends(
    graph: ov.Model, embeddings: Floats, samples: list[Window]
) -> Iterator[tuple[str, ov.Model, str]]:
    """Each back end's name, graph and floating-point precision, fastest first."""
    import nncf

    windows = [np.array([window.ids]) for window in samples]
    inputs = [network_inputs(embeddings, ids, ids >= 0) for ids in windows]
    quantised = nncf.quantize(
        graph, nncf.Dataset(inputs), model_type=nncf.ModelType.TRANSFORMER, subset_size=len(windows)
    )
    if has_slow_products(quantised, inputs[0]):
        yield INT8, with_convolutions(quantised), "f32"
    yield INT8, quantised, "f32"
    if "BF16" in ov.Core().get_property("CPU", "OPTIMIZATION_CAPABILITIES"):
        yield "openvino-bf16", graph, "bf16"
    yield "openvino-fp32", graph, "f32"


def write_export(model: str, judge: bool, folder: Path) -> None:
    from parejas.similarity.originals import load_original
    from parejas.similarity.tracing import graph_of

    original = load_original(model, judge)
    table = original.network.embeddings().detach()
    traced, embeddings = graph_of(original.network, table), table.half().numpy()
    original.tokenizer.save(str(folder / models.TOKENIZER_FILE))
    np.save(folder / models.EMBEDDINGS_FILE, embeddings)
    checks: list[Any]
    if judge:
        tokenizer, (pairs, checks) = load_tokenizer(folder), sample_pairs()
        samples = [pair_windows(tokenizer, *pair, original.max_tokens)[0] for pair in pairs]
        checks = [(FINGERPRINT_SENTENCE, FINGERPRINT_SENTENCE), *checks]
    else:
        tokenise = Tokeniser(folder, original.prompt, original.max_tokens)
        sentences, checks = sample_sentences()
        samples = [tokenise(text)[0][0] for text in sentences]
        # The original cuts a text that needs two windows, so it is no reference for one.
        checks = [FINGERPRINT_SENTENCE, *(text for text in checks if len(tokenise(text)[0]) == 1)]
    reference = unit_rows(original.answers(checks))

    agreement: dict[str, float] = {}
    for backend, graph, precision in backends(traced, embeddings, samples):
        settings = runtime_settings(threads=1) | {"INFERENCE_PRECISION_HINT": precision}
        network = ov.Core().compile_model(graph, "CPU", settings).export_model().getvalue()
        (folder / models.NETWORK_FILE).unlink(missing_ok=True)  # The last one tried is mapped.
        (folder / models.NETWORK_FILE).write_bytes(network)
        export = models.Export(
            folder=folder,
            model=model,
            revision=original.revision,
            backend=backend,
            digest=hashlib.sha256(network + embeddings.tobytes()).hexdigest()[:16],
            agreement={},
            dimensions=reference.shape[1],
            max_tokens=original.max_tokens,
            pad_id=original.pad_id,
            prompt=original.prompt,
            fingerprint=reference[0, :16].tolist(),
        )
        runner = (Judge if judge else Encoder)(export, Processor.of(export, threads=1))
        results = runner.logits(checks) if isinstance(runner, Judge) else runner.vectors(checks)
        cosines = np.nan_to_num((unit_rows(results) * reference).sum(1))
        agreement[backend] = round(float(cosines.min()), 4)
        if cosines.min() >= WORST_COSINE and cosines.mean() >= MEAN_COSINE:
            measured: dict[str, object] = {"agreement": agreement}
            if isinstance(runner, Encoder):
                measured["spread"] = spread_of(runner, sample_sentences()[1])
            facts = export.model_copy(update=measured).model_dump_json(exclude={"folder"})
            (folder / models.FACTS_FILE).write_text(facts, "utf-8")
            return
    raise InputError(f"No export of the model {model} agrees with the original: {agreement}.")


def export_once(model: str, judge: bool = False) -> None:
    """The system frees a dead process's lock, and the export appears in one rename."""
    folder = models.export_folder(model, judge)
    partial = folder.with_suffix(".partial")
    with FileLock(folder.with_suffix(".lock")):
        if models.cached_export(model, judge):
            return
        for stale in (partial, folder):
            shutil.rmtree(stale, ignore_errors=True)
        partial.mkdir()
        try:
            write_export(model, judge, partial)
            partial.rename(folder)
        finally:
            shutil.rmtree(partial, ignore_errors=True)


if __name__ == "__main__":
    with child.bound_to_parent():
        try:
            export_once(sys.argv[1], judge=sys.argv[2] == "judge")
            child.answer("")
        except InputError as error:
            child.answer(str(error))

"""Exports a second real model, in a cache of its own. PyTorch stays in child processes."""

import json
import subprocess
import sys

import numpy as np
import openvino as ov
import psutil
import pytest
from openvino import opset13 as ops

import parejas
from parejas.similarity.convolutions import with_convolutions
from parejas.similarity.encoder import load_encoder
from parejas.similarity.models import DEFAULT_MODEL, cached_export, export_folder
from tests.support import (
    CONFLICTS,
    EXAMPLE,
    FIRE,
    PAREJAS,
    ROOT,
    TRAIN,
    alive,
    command,
    pairs_in,
    wait_until,
)

# A small public model, given another pooling and a prompt.
MAKE_MODEL = """
import json, sys
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Pooling
words = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")[0]
model = SentenceTransformer(
    modules=[words, Pooling(384, "max")], prompts={"q": "frase: "}, default_prompt_name="q"
)
model.save(sys.argv[1])
print(json.dumps(model.encode(sys.argv[2:], normalize_embeddings=True).tolist()))
"""
STRICT_EXPORT = """
import sys
from parejas.similarity import export
export.WORST_COSINE = 0.9995  # which int8 cannot reach
export.export_once(sys.argv[1])
"""
SENTENCES = [*FIRE, *TRAIN]


@pytest.fixture(scope="module")
def other_model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    made = subprocess.check_output([sys.executable, "-c", MAKE_MODEL, folder, *SENTENCES])
    return str(folder), np.array(json.loads(made.splitlines()[-1]))


@pytest.fixture
def new_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PAREJAS_CACHE", str(tmp_path / "cache"))


def test_the_default_model_runs_close_to_fp32(export):
    assert export.agreement[export.backend] >= 0.97
    assert len(export.revision) == 40


def test_convolutions_compute_what_a_layer_of_a_transformer_does():
    lots, states = np.random.default_rng(0), (tokens := ops.parameter([-1, -1, 32], np.float32))
    for rows, columns in ((48, 32), (32, 48)):
        low, high = np.float32(-4), np.float32(127 / 32)  # Zero is a level, as NNCF makes it.
        whole = ops.convert(ops.constant(lots.integers(-60, 60, (rows, columns), np.int8)), "f32")
        weights = ops.multiply(whole, lots.random((rows, 1), np.float32) / 100)
        states = ops.fake_quantize(states, low, high, low, high, 256)
        states = ops.matmul(states, weights, False, True)
        states = ops.gelu(ops.add(states, lots.random((1, 1, rows), np.float32)), "erf")
    states = ops.mvn(ops.add(states, tokens), [-1], True, 1e-5, "INSIDE_SQRT")
    heads = ops.transpose(ops.reshape(states, [0, 0, 4, 8], True), [0, 2, 1, 3])
    mask = ops.parameter([-1, 1, 1, -1], bool)
    attended = ops.scaled_dot_product_attention(heads, heads, heads, mask, np.float32(0.1))
    attended = ops.transpose(ops.reshape(attended, [0, 0, 0, 8], True), [0, 2, 1, 3])
    plain = ov.Model([ops.reshape(attended, [0, 0, -1], True)], [tokens, mask])
    convolved = with_convolutions(plain)
    kinds = [node.get_type_name() for node in convolved.get_ops()]
    assert (kinds.count("Convolution"), kinds.count("Transpose"), kinds.count("MVN")) == (3, 3, 0)
    assert kinds.count("MatMul") == 2  # Those of attention.
    given = lots.standard_normal((3, 7, 32), np.float32), lots.random((3, 1, 1, 7)) < 0.7
    settings = {"INFERENCE_PRECISION_HINT": "f32"}
    one, two = (ov.compile_model(own, "CPU", settings)(given)[0] for own in (plain, convolved))
    assert two == pytest.approx(one, abs=0.03)


@pytest.mark.slow
def test_another_model_survives_a_killed_export_and_two_at_once(
    other_model, new_cache, on_server, tmp_path
):
    model, reference = other_model
    scoring = [PAREJAS, "score", ROOT / "examples/pares.tsv", "--model", model]
    with subprocess.Popen(scoring, stderr=subprocess.DEVNULL) as killed:
        wait_until(export_folder(model).with_suffix(".partial").exists)
        helpers = psutil.Process(killed.pid).children(recursive=True)
        killed.kill()
    wait_until(lambda: not alive(helpers))
    assert cached_export(model) is None

    with subprocess.Popen(
        scoring, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as one:
        two = command("mine", EXAMPLE, "--out", tmp_path / "run", "--model", model)
        scores, notes = one.communicate()
    assert (one.returncode, two.returncode) == (0, 0), notes + two.stderr

    vectors = load_encoder(cached_export(model), 1).vectors(SENTENCES)
    assert (vectors * reference).sum(axis=1).min() > 0.99
    assert "uncalibrated" in notes
    assert "uncalibrated" in two.stderr
    assert "uncalibrated" in (tmp_path / "run/report.html").read_text()
    assert len([float(line) for line in scores.splitlines()]) == 4  # and no confidence
    assert {pair["confidence"] for pair in pairs_in(tmp_path / "run")} == {None}

    parejas.fit(CONFLICTS, tmp_path / "scorer", models=model)
    assert parejas.score([FIRE], scorer=tmp_path / "scorer")[0].confidence is not None


@pytest.mark.slow
def test_a_back_end_that_disagrees_with_fp32_is_passed_over(
    other_model, new_cache, monkeypatch, tmp_path
):
    model, reference = other_model
    subprocess.run([sys.executable, "-c", STRICT_EXPORT, model], check=True, capture_output=True)
    export = cached_export(model)
    assert export.backend != "openvino-int8"
    assert export.agreement["openvino-int8"] < 0.9995
    assert (load_encoder(export, 1).vectors(SENTENCES) * reference).sum(axis=1).min() > 0.999

    # A folder of models comes before the hub, and a model there must be the one that was fitted.
    (tmp_path / DEFAULT_MODEL).parent.mkdir()
    (tmp_path / DEFAULT_MODEL).symlink_to(model)
    monkeypatch.setenv("PAREJAS_MODELS", str(tmp_path))
    with pytest.raises(parejas.InputError, match="has changed since the scorer fast was fitted"):
        parejas.score([FIRE])


def test_a_folder_that_is_no_model_is_bad_input(new_cache, tmp_path):
    (tmp_path / "empty").mkdir()
    with pytest.raises(parejas.InputError, match="Cannot load the model"):
        parejas.score([FIRE], model=str(tmp_path / "empty"))

"""The GPU's code, on a GPU if there is one and else on the processor. PyTorch stays in a child."""

import json
import subprocess
import sys

import numpy as np
import pytest

import parejas
from parejas.cluster import local
from tests.support import FIRE, TRAIN

PAIRS = [FIRE, TRAIN, (FIRE[0], TRAIN[0]), (FIRE[1], " ".join(TRAIN * 6))]
ON_A_SMALL_CARD = """
import json, sys, torch
from parejas.similarity import gpu, network
from parejas.similarity.encoder import load_encoder
from parejas.similarity.scorer import load_scorer

pairs, scorer, shapes = json.loads(sys.argv[1]), load_scorer("fast"), []
[export], real = scorer.encoders, gpu.Card._run
network.card_memories = lambda: [1 << 30]
unusable = network.fastest_runtime(export, 1).note
if not torch.cuda.is_available():
    gpu.chosen_device = lambda: torch.device("cpu")

def within_memory(card, ids, *rest):
    shapes.append(ids.shape)
    if len(ids) > 1 and ids.size > 100:
        raise torch.OutOfMemoryError
    return real(card, ids, *rest)

gpu.Card._run = within_memory
scores, encoder = scorer.scores_of(pairs, 1).tolist(), load_encoder(export, 1)
many = encoder.vectors([pairs[0][0]] * 20)
try:
    network.checked(encoder.runtime, export.model_copy(update={"fingerprint": [0.5]}), False)
    refusal = ""
except RuntimeError as error:
    refusal = str(error)
print(json.dumps({
    "scores": scores, "notes": scorer.notes(1), "shapes": shapes, "many": many.tolist(),
    "refusal": refusal, "unusable": None if torch.cuda.is_available() else unusable,
}))
"""


@pytest.fixture(scope="module")
def card(export):
    command = [sys.executable, "-c", ON_A_SMALL_CARD, json.dumps(PAIRS)]
    return json.loads(subprocess.check_output(command).splitlines()[-1])


def test_it_is_chosen_and_its_scores_agree_with_the_processors(card):
    [note] = card["notes"]
    assert note.endswith("in half precision")
    assert card["scores"] == pytest.approx([own.score for own in parejas.score(PAIRS)], abs=0.05)


def test_batches_shrink_until_they_fit_and_no_row_is_lost(card):
    assert any(rows > 1 and rows * width > 100 for rows, width in card["shapes"])
    many = np.array(card["many"])
    assert len(many) == 20 and (many @ many[0]).min() > 0.999


def test_a_card_that_answers_wrongly_is_refused(card):
    assert "wrong" in card["refusal"]


def test_a_card_that_pytorch_cannot_use_leaves_the_work_to_the_processor(card):
    if card["unusable"] is None:
        pytest.skip("this machine's GPU works")
    assert "not on the GPU: this build of PyTorch cannot use it" in card["unusable"]


def test_local_workers_fit_in_the_cards(monkeypatch):
    monkeypatch.setattr(local, "card_memories", lambda: [2 << 30])
    assert local.worker_layout(None) == (1, local.CPU_COUNT)

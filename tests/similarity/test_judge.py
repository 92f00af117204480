"""A judge through export, fit and scoring. A small real encoder with a new head stands for one."""

import json
import subprocess
import sys

import numpy as np
import pytest

import parejas
from parejas.arrays import unit_rows
from parejas.similarity.judge import Judge, pair_windows
from parejas.similarity.network import load_tokenizer
from parejas.similarity.scorer import load_scorer
from tests.support import FIRE, ROOT, TRAIN

MAKE_JUDGE = """
import json, sys, torch
from transformers import AutoModelForSequenceClassification as Model, AutoTokenizer
torch.manual_seed(0)
name, labels = "sentence-transformers/all-MiniLM-L6-v2", ["CONTRADICTION", "NEUTRAL", "ENTAILMENT"]
model = Model.from_pretrained(name, id2label=dict(enumerate(labels))).eval()
tokenizer = AutoTokenizer.from_pretrained(name, model_input_names=["input_ids", "attention_mask"])
model.save_pretrained(sys.argv[1])
tokenizer.save_pretrained(sys.argv[1])
print(json.dumps(model(**tokenizer(*sys.argv[2:], return_tensors="pt")).logits.tolist()))
"""


@pytest.mark.slow
def test_a_judge_is_exported_fitted_and_used(tmp_path, monkeypatch):
    made = subprocess.check_output([sys.executable, "-c", MAKE_JUDGE, tmp_path / "judge", *FIRE])
    monkeypatch.setenv("PAREJAS_CACHE", str(tmp_path / "cache"))
    folder = tmp_path / "scorer"
    parejas.fit(ROOT / "examples", folder, models=[], judge=tmp_path / "judge")

    judge = load_scorer(str(folder)).judge
    in_our_order = np.array(json.loads(made.splitlines()[-1]))[:, ::-1]
    ours = Judge(judge, threads=1).logits([FIRE])
    assert unit_rows(ours) == pytest.approx(unit_rows(in_our_order), abs=0.2)

    long = " ".join([FIRE[0], TRAIN[0]] * 20)
    tokenizer = load_tokenizer(judge.folder)
    windows = pair_windows(tokenizer, long, long, judge.max_tokens)
    assert max(len(window.ids) for window in windows) <= judge.max_tokens
    assert sum(len(window.ids) for window in windows) >= len(tokenizer.encode(long, long).ids)

    same, forward, backward = parejas.score([(long, long), FIRE, FIRE[::-1]], scorer=folder)
    assert same.score == 4 > forward.score == backward.score

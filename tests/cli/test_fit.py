import json

import numpy as np
import pytest

import parejas
from parejas.similarity.scorer import read_calibration
from tests.support import CONFLICTS, FIRE, cases, command

CASES = cases("conflicts.jsonl")
PAIRS = [(case["sentence1"], case["sentence2"]) for case in CASES]


def test_a_fit_follows_the_users_scale_and_its_folder_holds_only_data(tmp_path):
    pairs = PAIRS[::3]
    lenient = np.array([2 + result.score / 2 for result in parejas.score(pairs)])
    (tmp_path / "pairs.txt").write_text("".join(f"{a}\t{b}\n" for a, b in pairs), "utf-8")
    np.savetxt(tmp_path / "gold.txt", lenient * 5 / 4, "%.2f")
    fitting = ["fit", "pairs.txt", "gold.txt", "--gold-scale", "5", "--out", "mine"]
    assert "Cross-validated" in command(*fitting, cwd=tmp_path).stdout
    [file] = (tmp_path / "mine").iterdir()
    assert json.loads(file.read_text())["cross_validated"]["pairs"]["n"] == len(pairs)

    answers = command("score", "pairs.txt", "--scorer", "mine", cwd=tmp_path).stdout
    assert np.mean(np.loadtxt(answers.splitlines())[:, 0]) == pytest.approx(
        lenient.mean(), abs=0.15
    )


def test_cross_validated_figures_show_no_skill_on_random_gold(tmp_path):
    noise = np.random.default_rng(0).uniform(0, 4, len(PAIRS))
    rows = (f"{a}\t{b}\t{gold:.1f}\n" for (a, b), gold in zip(PAIRS, noise, strict=True))
    (tmp_path / "a.tsv").write_text("".join(rows), "utf-8")
    fitted = parejas.fit(tmp_path / "a.tsv", tmp_path / "out", models=[])
    assert abs(fitted.cross_validated["a"]["pearson"]) < 0.2
    assert np.mean([s.confidence for s in parejas.score(PAIRS, scorer=tmp_path / "out")]) < 35


@pytest.mark.slow
def test_the_shipped_weights_are_what_the_recipe_gives(data, tmp_path):
    from training.fit_profiles import fit_profile

    fit_profile(data, "fast", tmp_path)
    again = [result.score for result in parejas.score(PAIRS, scorer=tmp_path)]
    assert again == pytest.approx([result.score for result in parejas.score(PAIRS)], abs=0.1)


def test_bad_requests_are_refused_before_any_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(parejas.InputError, match="would mean the shipped profile"):
        parejas.fit(CONFLICTS, "fast")
    with pytest.raises(parejas.InputError, match="is a file"):
        parejas.fit(CONFLICTS, CONFLICTS / "scorer")
    (tmp_path / "few.tsv").write_text("\t".join([*FIRE, "4"]), "utf-8")
    with pytest.raises(parejas.InputError, match="needs 30 distinct pairs"):
        parejas.fit(tmp_path / "few.tsv", tmp_path / "out")
    with pytest.raises(parejas.InputError, match="something other than a scorer"):
        parejas.fit(CONFLICTS, tmp_path)


@pytest.mark.parametrize("change", [{"format": 2}, {"distances": {"other": 1}}, {"bend": -1}])
def test_a_damaged_scorer_is_refused(tmp_path, change):
    (tmp_path / "scorer.json").write_text(
        json.dumps(read_calibration("fast").model_dump() | change)
    )
    with pytest.raises(parejas.InputError, match="is damaged, or comes from a later parejas"):
        parejas.score([FIRE], scorer=tmp_path)

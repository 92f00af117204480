import json
import subprocess

import numpy as np
import psutil
import pytest
from xxhash import xxh3_64_hexdigest

import parejas
from parejas.cache import cache_folder
from tests.support import FIRE, PAREJAS, TRAIN, alive, cases, command, wait_until


def test_output_lines_match_input_lines(tmp_path):
    quoted = (f'"{TRAIN[0]}', TRAIN[1])
    lines = ["\t".join(FIRE), "", "\t".join(quoted) + "\t", ""]
    (tmp_path / "a.txt").write_bytes("\r\n".join(lines).encode("utf-16"))
    first, second = (f"{s:.3f}\t{c:.0f}" for s, c in parejas.score([FIRE, quoted]))
    assert command("score", tmp_path / "a.txt").stdout.splitlines() == [first, "", second]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a\tb\nsin tabulador", "line 2: expected two sentences"),
        ("a\tb\tc", "line 1: expected two sentences"),
        ("a\tb\n" * 300 + "a\tb\tc", "line 301: expected two sentences"),
        ("a\t ", "line 1: the second sentence is empty"),
        ("\n", "is empty"),
    ],
)
def test_a_bad_line_exits_2_before_any_score(tmp_path, content, message):
    (tmp_path / "a.txt").write_text(content)
    result = command("score", tmp_path / "a.txt")
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


def test_standard_input_and_a_table_with_other_columns():
    [(score, confidence)] = parejas.score([FIRE])
    assert command("score", "-", input="\t".join(FIRE)).stdout == f"{score:.3f}\t{confidence:.0f}\n"
    record = {"id": [7], "Frase 1": FIRE[0], "Frase 2": FIRE[1], "score": 4}
    result = command("score", "-", "--format", "jsonl", input=json.dumps(record))
    assert json.loads(result.stdout) == record | {
        "parejas_score": score,
        "parejas_confidence": confidence,
    }


def test_several_profiles_write_the_submission_layout(tmp_path):
    files = [tmp_path / f"STS.input.{name}.txt" for name in ("news", "wikipedia")]
    for file, pair in zip(files, (FIRE, TRAIN), strict=True):
        file.write_text("\t".join(pair), "utf-8")
    result = command(
        "score", *files, "--out", tmp_path, "--profile", "fast", "--profile", "lexical"
    )
    assert len(result.stdout.splitlines()) == 4
    for profile in ("fast", "lexical"):
        written = np.loadtxt(tmp_path / profile / "STS.output.wikipedia.es.txt")
        assert tuple(written) == parejas.score([TRAIN], scorer=profile)[0]


def test_two_inputs_never_share_an_output(tmp_path):
    for name in ("news.txt", "STS.input.news.txt"):
        (tmp_path / name).write_text("\t".join(FIRE), "utf-8")
    with pytest.raises(parejas.InputError, match="would be overwritten"):
        parejas.score_files(tmp_path.glob("*.txt"), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_run_on_the_cluster_resumes_and_agrees_with_one_in_process(tmp_path, on_server):
    sentences = [case[f"sentence{n}"] for case in cases("conflicts.jsonl") for n in (1, 2)]
    pairs = list(zip(sentences[::2], sentences[1::2], strict=True))
    (tmp_path / "a.txt").write_text("".join(f"{a}\t{b}\n" for a, b in pairs), "utf-8")
    scoring = ["score", tmp_path / "a.txt", "--workers", "1", "--out", tmp_path]
    answers, work = tmp_path / "STS.output.a.es.txt", cache_folder("scoring")
    earlier = set(work.glob("*/work/*/[!.]*"))

    def receipts():
        return set(work.glob("*/work/*/[!.]*")) - earlier

    with subprocess.Popen([PAREJAS, *scoring], stderr=subprocess.DEVNULL) as driver:
        receipt = min(wait_until(receipts))
        helpers = psutil.Process(driver.pid).children(recursive=True)
        driver.kill()
    wait_until(lambda: not alive(helpers))
    assert not answers.exists()

    # A mark in the finished share shows in the output only if that share is not scored again.
    saved = json.loads(receipt.read_bytes()[16:])
    marked = json.dumps(saved | {"confidences": [1] * len(saved["scores"])}).encode()
    receipt.write_bytes(xxh3_64_hexdigest(marked).encode() + marked)
    assert command(*scoring).returncode == 0
    scores, confidences = np.loadtxt(answers).T
    assert 0 < sum(confidences == 1) == len(saved["scores"]) < len(pairs)
    assert scores == pytest.approx([result.score for result in parejas.score(pairs)], abs=0.02)
    assert not receipts()


def test_the_shipped_weights_suit_the_code(data):
    """On a fitting set, so it shows that the two belong together and is no measure of accuracy."""
    output = command("score", data / "sts/fit/STS.input.newswire.txt").stdout
    scores, confidences = np.loadtxt(output.splitlines()).T
    gold = np.loadtxt(data / "sts/fit/STS.gs.newswire.txt")
    assert np.corrcoef(scores, gold)[0, 1] > 0.69
    assert abs(np.mean(scores - gold)) < 0.1
    assert abs(confidences.mean() - 100 * np.mean(abs(scores - gold) <= 0.5)) < 5

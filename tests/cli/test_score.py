import numpy as np
import pytest

import parejas
from tests.support import FIRE, TRAIN, command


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
        ("a\t ", "line 1: the second sentence is empty"),
        ("\n", "is empty"),
    ],
)
def test_a_bad_line_exits_2_before_any_score(tmp_path, content, message):
    (tmp_path / "a.txt").write_text(content)
    result = command("score", tmp_path / "a.txt")
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


def test_the_shipped_weights_suit_the_code(data):
    """On a fitting set, so it shows that the two belong together and is no measure of accuracy."""
    output = command("score", data / "sts/fit/STS.input.newswire.txt").stdout
    scores, confidences = np.loadtxt(output.splitlines()).T
    gold = np.loadtxt(data / "sts/fit/STS.gs.newswire.txt")
    assert np.corrcoef(scores, gold)[0, 1] > 0.7
    assert abs(np.mean(scores - gold)) < 0.1
    assert abs(confidences.mean() - 100 * np.mean(abs(scores - gold) <= 0.5)) < 5

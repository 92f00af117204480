import json

import numpy as np
import pytest

import parejas
from tests.support import command

GOLD, SYSTEM = "0.5\n1\n\n3.5\n4\n", "1\t80\n0.5\t60\n2\t50\n3\t90\n3.5\t70\n"
PEARSON = np.corrcoef([0.5, 1, 3.5, 4], [1, 0.5, 3, 3.5])[0, 1]


@pytest.fixture
def files(tmp_path):
    def write(gold=GOLD, system=SYSTEM, suffix="txt"):
        paths = tmp_path / f"gold.{suffix}", tmp_path / "system.txt"
        for path, text in zip(paths, (gold, system), strict=True):
            path.write_text(text, "utf-8")
        return paths

    return write


def test_the_command_prints_a_table_or_json(files):
    figures = json.loads(command("evaluate", *files(), *files(), "--json").stdout)
    assert figures["mean_pearson"] == figures["size_weighted_pearson"] == pytest.approx(PEARSON)
    assert [(s["n"], s["unscored"], s["mae"]) for s in figures["sets"]] == [(4, 1, 0.5)] * 2
    assert f"{PEARSON:.4f}" in command("evaluate", *files()).stdout
    assert command("evaluate", files()[0]).returncode == 2


@pytest.mark.parametrize(
    "saved",
    [
        {"gold": GOLD.replace(".", ","), "system": SYSTEM.replace(".", ",")},
        {"gold": GOLD.replace(".", ","), "suffix": "csv"},
        {"gold": f"\ufeffNotas de 2024\n\nPuntuación\n{GOLD}\n"},
        {"system": f"score\tconf\n{SYSTEM}"},
        {"system": "\n\n" + SYSTEM.replace("\t", " ")},
        {"gold": "id;score\n1;0,5\n2;1\n3;\n4;3,5\n5;4\n", "suffix": "csv"},
    ],
)
def test_files_as_people_save_them_give_the_clean_figures(files, saved):
    clean = parejas.evaluate([files()]).sets[0]
    found = parejas.evaluate([files(**saved)]).sets[0]
    assert (found.n, found.pearson, found.weighted_pearson) == (
        4,
        clean.pearson,
        clean.weighted_pearson,
    )


def test_a_header_in_gold_is_not_an_unscored_pair(files):
    [figures] = parejas.evaluate([files("score\n0\n4\n1\n\n", "0\n4\n1\n2.5\n")]).sets
    assert (figures.n, figures.mae, figures.unscored) == (3, 0, 1)


def test_a_table_that_is_scored_twice_keeps_its_gold_apart_from_the_latest_scores(tmp_path):
    table = tmp_path / "a.csv"
    table.write_text("s1,s2,label\nEl sol sale.,El sol sale.,0\nLlueve hoy.,Un gato negro.,4\n")
    for _ in range(2):
        [table] = parejas.score_files(table, tmp_path, scorers="lexical")
    assert table.read_text().splitlines()[0].endswith(",parejas_score_2,parejas_confidence_2")
    assert parejas.evaluate([(table, table)]).mean_pearson == pytest.approx(-1)


def test_gold_from_0_to_5_is_brought_to_our_scale(files):
    result = parejas.evaluate([files("0\n2.5\n5\n", "0\n2\n4\n")], gold_scale=5)
    assert result.sets[0].mae == 0


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ({"system": SYSTEM + "1\n"}, r"has 5 lines \(4 with a score\), and .* has 6"),
        ({"system": "1\n2\n3\n4\n"}, "must match line for line"),
        ({"system": "1\n\n2\n3\n4\n"}, "line 2 is empty"),
        ({"system": "\n1\n2\n3\n4\n"}, "line 1 is empty"),
        ({"gold": "score\n0\n4\n1\n3\n"}, "must match line for line"),
        (
            {"gold": "id,score\n1,3,5\n2,1\n", "suffix": "csv"},
            "line 2: 3 cells under a header of 2",
        ),
        ({"system": "2\n" * 5}, "the same score"),
        ({"system": "nan\n1\n2\n3\n4\n"}, "line 1: expected a score"),
        ({"system": "1\n-1\n2\n3\n4\n"}, "line 2: the score -1 is not between"),
        ({"system": "1\t101\n"}, "line 1: the confidence"),
        ({"gold": "1\n4.6\n"}, "line 2: .* give --gold-scale 5"),
        ({"gold": "1\t2\n2\t3\n"}, "line 1: expected one score"),
        ({"gold": "1\n", "system": "1\n"}, "needs two or more"),
        ({"gold": "\n"}, "is empty"),
    ],
)
def test_what_would_give_a_nan_or_a_shifted_line_gets_a_message(files, saved, message):
    with pytest.raises(parejas.InputError, match=message):
        parejas.evaluate([files(**saved)])


def test_confidences_of_zero_leave_no_weighted_pearson(files):
    result = command("evaluate", *files("1\n2\n", "1\t0\n3\t0\n"), "--json")
    assert json.loads(result.stdout)["sets"][0]["weighted_pearson"] is None
    assert "NaN" not in result.stdout

import json
import re
import sys
import tomllib
from typing import get_type_hints

import pytest

import parejas
from parejas import InputError, ParejasError
from parejas.api.labels import VoteOptions
from parejas.labels.settings import Settings
from tests.support import ROOT, command, contents, read_rows, write_jsonl, write_rows

HEADER = ["item", "worker", "label"]
VOTES = [
    *([1, "ana", "forward"], [1, "bea", "forward"], [1, "cruz", "unrelated"]),
    *([2, "ana", "opposite"], [2, "bea", "alternative"]),
    *([3, "ana", "na"], [3, "bea", "na"], [3, "cruz", "na"]),
]


@pytest.fixture
def aggregate(tmp_path):
    def run(rows, header=HEADER, name="votes.csv", **options):
        file = write_rows(tmp_path / name, [header, *rows])
        return parejas.labels_aggregate(file, **options)

    return run


def test_the_published_votes_give_the_published_figures(data):
    votes = data / "crowd" / "rte-votes.tsv"
    result = json.loads(command("labels", "aggregate", votes, "--json").stdout)
    assert round(result["fleiss_kappa"], 4) == 0.2414
    assert (result["ties"], len(result["labels"]), result["annotators"]) == (65, 800, 164)
    assert result["accuracy"] == pytest.approx(0.897, abs=0.015)
    assert sum(result["distribution"].values()) == 800
    assert parejas.labels_aggregate(votes, method="dawid-skene").accuracy >= 0.92


def test_another_tasks_results_are_read_whole_with_their_columns_named(data, tmp_path):
    file = data / "crowd" / "mturk-batch.csv"
    with pytest.raises(InputError, match=r"--label-column.*Answer\.primary_country"):
        parejas.labels_aggregate(file)
    (config := tmp_path / "a.toml").write_text(
        'item_column = "Input.language"\nlabel_column = "Answer.primary_country"'
    )
    result = parejas.labels_aggregate(file, config=config)
    assert (result.votes, result.pairs, result.left_out) == (30, 10, {})
    assert result.labels["amharic"] == "ethiopia"


def test_classes_get_the_majority_and_ties_are_marked(aggregate, tmp_path):
    result = aggregate(VOTES, out=tmp_path / "out")
    assert (result.labels["1"], result.labels["3"], result.tied) == ("forward", "na", ["2"])
    assert result.top_up == {"2": 1}
    assert [row["tied"] for row in read_rows(tmp_path / "out/gold.csv")] == [
        "False",
        "True",
        "False",
    ]
    assert result.distribution_percent["na"] == 33.33


def test_a_tie_falls_by_the_seed_and_not_by_the_order(aggregate):
    falls = [aggregate(VOTES, seed=seed).labels["2"] for seed in range(8)]
    assert set(falls) == {"opposite", "alternative"}
    assert falls == [aggregate(VOTES[::-1], seed=seed).labels["2"] for seed in range(8)]


def test_scores_get_the_mean(aggregate):
    result = aggregate([["a", 1, 4], ["a", 2, "3,5"], ["a", 3, 3], ["b", 1, 0], ["b", 2, 1]])
    assert (result.method, result.labels, result.ties) == ("mean", {"a": 3.5, "b": 0.5}, 0)
    with pytest.raises(InputError, match="Dawid-Skene is for classes"):
        aggregate([["a", 1, 4]], method="dawid-skene")


def test_dawid_skene_outweighs_two_who_always_say_the_same(aggregate):
    truth = {str(item): "yes" if item % 2 else "no" for item in range(20)}
    rows = [[item, who, label] for item, label in truth.items() for who in "abc"[item == "0" :]]
    rows += [[item, who, "yes"] for item in truth for who in "xyz"[item != "0" :]]
    assert aggregate(rows).labels["0"] == "yes"
    assert aggregate(rows, method="dawid-skene").labels == truth


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ([4, "ana", "forwrd"], "line 10: the label 'forwrd' is not one of equivalent"),
        ([4, "", "na"], "line 10: the worker is missing"),
        ([4, "ana", ""], "line 10: the label is missing"),
        ([4, "ana", "na", "more"], "line 10: 4 cells under a header of 3"),
        ([1, "ana", "na"], "line 10: a duplicate vote on the item 1, by the annotator of .*line 2"),
    ],
)
def test_a_bad_row_is_named_with_its_line(aggregate, capsys, row, message):
    with pytest.raises(InputError, match=message) as error:
        aggregate([*VOTES, row])
    assert "ana" not in str(error.value).split("line 10")[1]
    result = aggregate([*VOTES, row], skip_bad=True)
    assert (result.votes, sum(result.left_out.values())) == (len(VOTES), 1)
    assert re.search(message, capsys.readouterr().err) and result.skipped_rows[0].endswith(
        "line 10"
    )


def test_files_as_people_save_them_give_the_same(aggregate, tmp_path):
    clean = aggregate(VOTES).model_dump(exclude={"people"})
    loud = [[item, who, f" {label.upper()}"] for item, who, label in VOTES]
    titled = [["Votos de marzo"], [], ["Item ID", "Anotador", "Etiqueta"], *loud[:4], [], *loud[4:]]
    records = [dict(zip(HEADER, row, strict=True)) for row in VOTES]
    (tmp_path / "d.json").write_text(json.dumps(records, indent=1), "utf-16")
    files = [
        write_rows(tmp_path / "a.csv", titled, delimiter=";"),
        write_rows(tmp_path / "b.txt", [HEADER, *VOTES[:3], HEADER, *VOTES[3:]]),
        write_jsonl(tmp_path / "c.jsonl", records),
        tmp_path / "d.json",
    ]
    for file in files:
        assert parejas.labels_aggregate(file).model_dump(exclude={"people"}) == clean


def test_a_row_that_shows_the_pair_the_other_way_round_is_turned_back(aggregate):
    rows = [[1, "a", "forward", "perro", "animal"], [1, "b", "reverse", "animal", "perro"]]
    result = aggregate(rows, [*HEADER, "phrase1", "phrase2"])
    assert (result.labels, result.observed_agreement) == ({"1": "forward"}, 1)
    flagged = aggregate(
        [[1, "a", "reverse", "TRUE"], [1, "b", "forward", ""]], [*HEADER, "swapped"]
    )
    assert (flagged.labels, flagged.observed_agreement) == ({"1": "forward"}, 1)


def test_ids_that_restart_in_each_dataset_are_not_merged(aggregate):
    with pytest.raises(InputError, match="line 3: an earlier row says otherwise of the item 1"):
        aggregate([[1, "a", "na", "sick"], [1, "b", "na", "rte"]], [*HEADER, "dataset"])


def test_figures_are_given_for_each_dataset_and_split(aggregate):
    places = {1: ["sick", "train"], 2: ["sick", "test"], 3: ["ppdb", ""]}
    result = aggregate([[*row, *places[row[0]]] for row in VOTES], [*HEADER, "dataset", "split"])
    assert {name: (own.pairs, own.votes) for name, own in result.rows().items()} == {
        "All": (3, 8),
        "ppdb": (1, 3),
        "sick": (2, 5),
        "sick test": (1, 2),
        "sick train": (1, 3),
    }


def test_rejected_work_and_failed_annotators_are_out_and_the_figures_show_both(aggregate, tmp_path):
    rows = [[*row, "", "", "Rejected" if row[:2] == [3, "bea"] else ""] for row in VOTES]
    rows += [
        ["c", who, label, "yes", "na", ""] for who, label in [("ana", "na"), ("cruz", "forward")]
    ]
    result = aggregate(rows, [*HEADER, "control", "gold", "status"], out=tmp_path / "out")
    assert result.left_out == {
        "the assignment was rejected": 1,
        "the annotator failed the controls": 2,
    }
    assert (result.votes, result.annotators, result.unscreened.votes) == (5, 2, 8)
    assert result.unscreened.fleiss_kappa == aggregate(VOTES).fleiss_kappa != result.fleiss_kappa
    assert list(result.labels) == ["1", "2", "3"]
    assert not any(
        re.search(rb"\b(ana|bea|cruz)\b", own) for own in contents(tmp_path / "out").values()
    )


def test_the_report_shows_the_disputed_items_as_text(aggregate, browser, tmp_path):
    markup = "=1+<img src=x>"
    rows = [[*row, markup if row[0] == 2 else f"a{row[0]}", "b"] for row in VOTES]
    aggregate(rows, [*HEADER, "phrase1", "phrase2"], out=tmp_path / "out")
    page = browser.new_page(offline=True, viewport={"width": 375, "height": 800})
    page.goto((tmp_path / "out/report.html").as_uri())
    assert page.locator("#disputed .pair").count() == 2
    assert page.locator("#disputed p").first.inner_text() == markup
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert read_rows(tmp_path / "out/gold.csv")[1]["phrase1"] == f"'{markup}"
    with pytest.raises(InputError, match="add --overwrite"):
        aggregate(VOTES, out=tmp_path / "out")


def test_every_setting_is_in_the_example_file_the_api_and_the_command():
    config = ROOT / "config" / "labels.toml"
    assert Settings.load({}, config) == Settings()
    uncommented = re.sub(r"(?m)^# (\w+ = )", r"\1", config.read_text())
    assert tomllib.loads(uncommented).keys() == get_type_hints(VoteOptions).keys()
    assert get_type_hints(VoteOptions).keys() == Settings.model_fields.keys()
    usage = command("labels", "aggregate", "--help").stdout
    assert all(f"--{name.replace('_', '-')}" in usage for name in Settings.model_fields)


def test_a_missing_library_names_the_extra(aggregate, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ParejasError, match=r'pandas.*pip install "\.\[labels\]"'):
        aggregate(VOTES, method="dawid-skene")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("item,label,worker,vote\n1,yes,a,no", "no single column of votes"),
        ("item,worker,label\n1,a,x\nworker,item,label\nb,1,x", "line 3: a second header"),
        (
            "item,worker,label\n" + "".join(f"{n},a,{n % 2}\n" for n in range(20)) + "x,a,2",
            "--task",
        ),
        ("item,worker,label,control,gold\n1,a,x,,x\n1,b,x,1,x", "line 3: an earlier row"),
        ("item,worker,label,phrase1,phrase2,swapped\n1,a,na,x,y,0\n1,b,na,y,x,1", "in one order"),
    ],
)
def test_an_ambiguous_table_is_refused(tmp_path, text, message):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        parejas.labels_aggregate(tmp_path / "a.csv")


def test_a_flag_turns_the_vote_and_leaves_the_texts(aggregate, tmp_path):
    rows = [[1, "a", "reverse", "dog", "animal", 1], [1, "b", "forward", "dog", "animal", 0]]
    aggregate(rows, [*HEADER, "phrase1", "phrase2", "swapped"], out=tmp_path / "out")
    [row] = read_rows(tmp_path / "out/gold.csv")
    assert (row["phrase1"], row["label"], row["dissent"]) == ("dog", "forward", "0.0")


def test_two_downloads_join_by_input_and_a_later_rejection_holds(tmp_path):
    header = [
        "HITId",
        "AssignmentId",
        "WorkerId",
        "AssignmentStatus",
        "Input.id",
        "Answer.taskAnswers",
        "Reject",
    ]

    def row(hit, worker, status, score):
        answer = json.dumps([{"q": {"0": score == 0, "4": score == 4}}])
        return [hit, hit + worker, worker, status, "p1", answer, "no"]

    first = [row("H1", "AW1", "Submitted", 4), row("H1", "AW2", "Submitted", 0)]
    second = [row("H1", "AW2", "Rejected", 0), row("H2", "AW3", "Approved", 4)]
    files = [
        write_rows(tmp_path / name, [header, *rows])
        for name, rows in {"aw1.csv": first, "b.csv": second}.items()
    ]
    result = parejas.labels_aggregate(files)
    assert (result.labels, result.votes, result.unscreened.votes) == ({"p1": 4}, 2, 3)
    assert "aw1" not in result.model_dump_json().lower()


@pytest.mark.parametrize("column", ["Answer.q.{}", "Answer.{}.on"])
def test_a_crowd_forms_column_for_each_button_is_one_vote(aggregate, column):
    choices = ["forward", "other-related", "na"]
    header = ["WorkerId", "Input.id", *map(column.format, choices)]
    rows = [
        ["W1", "p1", "false", "true", "false"],
        ["W2", "p1", "FALSE", "TRUE", "FALSE"],
        ["W1", "p2", "true", "false", ""],
    ]
    assert aggregate(rows, header).labels == {"p1": "other-related", "p2": "forward"}
    with pytest.raises(InputError, match="line 5: the label is missing"):
        aggregate([*rows, ["W2", "p2", "true", "true", "false"]], header)


def test_one_of_a_crowd_forms_questions_can_be_named(aggregate):
    header = ["WorkerId", "Input.id", "Answer.q.2.5", "Answer.q.4", "Answer.notes"]
    rows = [["W1", "p1", "true", "false", "hard"], ["W2", "p1", "false", "true", ""]]
    assert aggregate(rows, header, label_column="Answer.q").labels == {"p1": 3.25}


def test_ids_that_a_spreadsheet_has_rounded_are_not_merged(aggregate, tmp_path):
    with pytest.raises(InputError, match="line 2: a spreadsheet has rounded the item's id"):
        aggregate([["1,23457E+15", "ana", "na"], ["1,23457E+15", "bea", "forward"]])
    items = write_rows(tmp_path / "a.csv", [["pair_id", "text1", "text2"], ["1.2E+15", "a", "b"]])
    with pytest.raises(InputError, match="line 2: a spreadsheet has rounded the item's id"):
        parejas.labels_export(items, tmp_path / "batch")
    assert aggregate([["1234e56789012345", "ana", "na"]]).labels == {"1234e56789012345": "na"}

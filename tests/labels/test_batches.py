import html
import json
import re
from collections import Counter
from urllib.parse import parse_qsl

import pytest

import parejas
from parejas import InputError
from parejas.lexical.phrases import read_files
from parejas.lexical.relations import flipped
from tests.support import RELATED, ROOT, contents, read_rows, serving, write_rows

HARD = '=SUM(1) <b id="made">ñ</b> "x", ${a_1} & 🙂'
TRUTH = {(f"cosa {n}", f"clase {n}"): "forward" for n in range(18)} | {(HARD, "otra"): "reverse"}
CONTROLS = {
    tuple(row[:2]): row[2]
    for row in (line.split("\t") for line in RELATED.read_text("utf-8").splitlines())
}


def right_answer(one, two):
    known = TRUTH | CONTROLS
    return known.get((one, two)) or flipped(known[two, one])


@pytest.fixture
def batch(tmp_path):
    rows = [["item", "phrase1", "phrase2", "model_score"]]
    rows += [[f"i{n}", *pair, 3.14159] for n, pair in enumerate(TRUTH)]
    items = write_rows(tmp_path / "items.csv", rows)
    parejas.labels_export(items, tmp_path / "batch", controls=RELATED, votes=3, per_page=8)
    return tmp_path / "batch"


def results_of(folder, workers, file):
    """As Mechanical Turk writes them. `workers` gives each one's answer to a pair."""
    records = []
    for page in read_rows(folder / "mturk/batch.csv"):
        for worker, answer in workers.items():
            record = {"HITId": "H", "WorkerId": worker, "AssignmentStatus": "Approved"}
            record |= {f"Input.{name}": cell for name, cell in page.items()}
            for n in range(1, len(page) // 3 + 1):
                shown = [html.unescape(page[f"{side}_{n}"]) for side in "ab"]
                record[f"Answer.label_{n}"] = "" if page[f"item_{n}"] == "none" else answer(*shown)
            records.append(record)
    return write_rows(file, [[*records[0], "Approve", "Reject"], *(r.values() for r in records)])


def test_each_page_has_one_control_in_any_place(batch):
    items, sides = batch.parent / "items.csv", {side for pair in TRUTH for side in pair}
    parejas.labels_export(items, batch, controls=RELATED, per_page=2, overwrite=True)
    pages = read_rows(batch / "mturk/batch.csv")
    are_items = {tuple(html.unescape(page[f"a_{n}"]) in sides for n in (1, 2)) for page in pages}
    assert len(pages) == len(TRUTH) and are_items == {(True, False), (False, True)}


def test_a_batch_is_shuffled_and_gives_nothing_away(batch):
    tasks = [task["data"] for task in json.loads((batch / "label-studio/tasks.json").read_bytes())]
    assert len(tasks) == len(TRUTH) + 3 and {tuple(task) for task in tasks} == {("item", "a", "b")}
    assert all(re.fullmatch("pj[0-9a-f]{16}", task["item"]) for task in tasks)
    firsts = [task["a"].split() for task in tasks if task["a"].startswith(("cosa", "clase"))]
    assert firsts != sorted(firsts, key=lambda words: int(words[1]))
    assert Counter(task["a"].split()[0] for task in tasks).keys() >= {"cosa", "clase"}
    assert not any(b"3.14159" in text for text in contents(batch).values())
    assert (
        json.loads((batch / "label-studio/project.json").read_bytes())["maximum_annotations"] == 3
    )
    assert (batch / "mturk/batch.csv").read_bytes().isascii()


def test_a_batch_is_never_written_over_its_key_unasked(batch):
    with pytest.raises(InputError, match=r"key\.json exists"):
        parejas.labels_export(RELATED, batch)


def test_votes_come_back_to_their_items_and_a_top_up_fills_the_gaps(batch, tmp_path):
    workers = {"W1": right_answer, "W2": right_answer, "W3": lambda *pair: "na"}
    first = results_of(batch, workers, tmp_path / "first.csv")
    with pytest.raises(InputError, match="Give its folder with --batch"):
        parejas.labels_aggregate(first)
    out = tmp_path / "out"
    result = parejas.labels_aggregate(first, out, batch=batch)
    assert result.labels == {f"i{n}": label for n, label in enumerate(TRUTH.values())}
    assert (result.fleiss_kappa, result.pairs, set(result.top_up.values())) == (1, len(TRUTH), {1})
    assert result.unscreened.fleiss_kappa < 0.1
    assert [(own.controls, own.failed) for own in result.people] == [
        (3, False),
        (3, False),
        (3, True),
    ]

    workers = {"W4": right_answer, "W1": right_answer}
    second = results_of(out / "top-up/1-more", workers, tmp_path / "second.csv")
    result = parejas.labels_aggregate([first, second], out, batch=batch, overwrite=True)
    assert (result.votes, result.top_up) == (3 * len(TRUTH), {})
    assert result.left_out["the annotator voted on the item in an earlier file"] == len(TRUTH)
    assert not (out / "top-up").exists()
    assert {p[:2]: p.label for p in read_files([out / "gold.csv"], True, None, print)} == TRUTH


def test_scores_become_gold_for_evaluate_and_fit(tmp_path):
    pairs, gold = (ROOT / "examples" / f"STS.{kind}.muestra.txt" for kind in ("input", "gs"))
    lines = zip(pairs.read_text().splitlines(), gold.read_text().split(), strict=True)
    truth = {frozenset(line.split("\t")): round(float(score)) for line, score in lines}
    batch = parejas.labels_export(pairs, tmp_path / "batch")
    assert (batch.task, batch.votes) == ("similarity", 5)
    workers = dict.fromkeys("ABCDE", lambda *pair: truth[frozenset(pair)])
    votes = results_of(tmp_path / "batch", workers, tmp_path / "votes.csv")
    made = parejas.labels_aggregate(votes, tmp_path / "out", batch=tmp_path / "batch").files[0]
    assert {
        frozenset((r["sentence1"], r["sentence2"])): float(r["score"]) for r in read_rows(made)
    } == truth
    [scored] = parejas.score_files(made, tmp_path / "scores", scorers="lexical")
    figures = parejas.evaluate([(made, scored)]).sets[0]
    assert figures.n == len(truth) and 0.5 < figures.pearson < 1
    assert parejas.fit(made, tmp_path / "scorer", models=[]).cross_validated["gold"]["n"] == len(
        truth
    )


@pytest.mark.parametrize(
    "frame",
    ["{}", '<form method="post"><input type="hidden" name="assignmentId">{}</form>'],
    ids=["alone", "inside the site's form"],
)
def test_the_template_works_in_a_browser(batch, browser, frame):
    template, posted = (batch / "mturk/template.html").read_text("utf-8"), []

    def submitted(request):
        posted.append(
            parse_qsl(request.rfile.read(int(request.headers["Content-Length"])).decode())
        )
        return 200, {}, "done"

    page, shown = browser.new_page(viewport={"width": 375, "height": 800}), set()
    with serving(routes := {"/mturk/externalSubmit": submitted}) as site:
        for number, row in enumerate(read_rows(batch / "mturk/batch.csv")):
            filled = re.sub(r"\$\{(\w+)\}", lambda name, row=row: row[name[1]], template)
            answer = 200, {"Content-Type": "text/html"}, frame.format(filled)
            for assignment in ("ASSIGNMENT_ID_NOT_AVAILABLE", f"A{number}"):
                routes[path := f"/?assignmentId={assignment}&turkSubmitTo={site.url}"] = (
                    lambda _, a=answer: a
                )
                page.goto(site.url + path)
                assert page.is_disabled("#submitButton") == assignment.endswith("AVAILABLE")
            assert all(
                word in page.text_content("#parejas") for word in ("Instrucciones", "Instructions")
            )
            assert page.evaluate("document.documentElement.scrollWidth") <= 375
            page.click("#submitButton")
            assert len(posted) == number  # It waits for every answer.
            expected = [("assignmentId", f"A{number}")]
            for box in page.locator("fieldset").all():
                shown.add(pair := tuple(box.locator("bdi").all_inner_texts()))
                box.locator(f'[value="{right_answer(*pair)}"]').check()
                expected.append(
                    (f"label_{box.locator('legend').inner_text()}", right_answer(*pair))
                )
            page.click("#submitButton")
            page.wait_for_url("**/externalSubmit")
            assert sorted(posted[number]) == sorted(expected)
    assert len(shown) == len(TRUTH) + 3 and any(HARD in pair for pair in shown)


def test_label_studios_json_is_read_without_skipped_tasks(batch, tmp_path):
    def annotation(who, task):
        value = {"choices": [right_answer(task["data"]["a"], task["data"]["b"])]}
        result = [{"from_name": "label", "to_name": "a", "type": "choices", "value": value}]
        return {"completed_by": who, "result": result * (who != 3), "was_cancelled": who == 3}

    tasks = json.loads((batch / "label-studio/tasks.json").read_bytes())
    people = [1, {"id": 2, "email": "b@example.org"}, 3]
    export = [
        t | {"id": n, "annotations": [annotation(w, t) for w in people]}
        for n, t in enumerate(tasks)
    ]
    (tmp_path / "export.json").write_text(json.dumps(export))
    result = parejas.labels_aggregate(tmp_path / "export.json", batch=batch)
    assert [result.labels[f"i{n}"] for n in range(len(TRUTH))] == list(TRUTH.values())
    assert (result.annotators, result.left_out) == (2, {"the task was not answered": len(tasks)})


def test_two_items_with_one_id_are_refused(tmp_path):
    items = write_rows(
        tmp_path / "a.csv", [["id", "phrase1", "phrase2"], [1, "a", "b"], [1, "c", "d"]]
    )
    with pytest.raises(InputError, match=r"line 3: the item 1 is also at .*line 2"):
        parejas.labels_export(items, tmp_path / "batch")


def test_an_expert_can_vote_by_the_items_own_id(batch, tmp_path):
    crowd = results_of(batch, {"W1": right_answer}, tmp_path / "a.csv")
    expert = write_rows(tmp_path / "b.csv", [["item", "worker", "label"], ["i0", "me", "forward"]])
    result = parejas.labels_aggregate([crowd, expert], batch=batch)
    assert (result.votes, result.observed_agreement) == (len(TRUTH) + 1, 1)


def test_disputed_gold_makes_no_control(tmp_path):
    rows = [
        ["phrase1", "phrase2", "label", "votes", "dissent"],
        ["x", "y", "na", 4, 0.5],
        ["v", "w", "na", 4, 0],
    ]
    parejas.labels_export(RELATED, tmp_path / "b", controls=write_rows(tmp_path / "gold.csv", rows))
    entries = json.loads((tmp_path / "b/key.json").read_bytes())["entries"]
    assert [entry["item"]["text1"] for entry in entries if entry["item"]["control"]] == ["v"]


def test_fit_leaves_a_gold_files_test_split_out(tmp_path):
    pairs, gold = (ROOT / "examples" / f"STS.{kind}.muestra.txt" for kind in ("input", "gs"))
    lines = enumerate(zip(pairs.read_text().splitlines(), gold.read_text().split(), strict=True))
    rows = [[*line.split("\t"), score, "train" if n % 8 else "Test"] for n, (line, score) in lines]
    file = write_rows(tmp_path / "a.csv", [["sentence1", "sentence2", "score", "split"], *rows])
    assert parejas.fit(file, tmp_path / "scorer", models=[]).cross_validated["a"]["n"] == 35

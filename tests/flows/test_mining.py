"""Whole runs, through the Python API."""

import gzip
import json
import time
from datetime import date

import pytest
from prefect import get_client
from prefect.client.schemas.filters import ArtifactFilter, FlowRunFilter, FlowRunFilterId
from prefect.client.schemas.sorting import FlowRunSort
from prefect.settings import temporary_settings

import parejas
from parejas.corpus.cleaning import normalise
from parejas.flows.recording import in_flow, in_task
from parejas.mining.kinds import pair_kind
from parejas.similarity.export import sample_sentences
from parejas.stages.finished import FinishedRun
from parejas.store import tables
from parejas.store.run import RunFolder
from tests.support import (
    EXAMPLE,
    FIRE,
    PRICES,
    TRAIN,
    cases,
    pairs_in,
    sentences_in,
    texts_in,
    wait_until,
    write_jsonl,
)

UNRELATED = [text for text in sample_sentences()[0] if sentences_in(text) == [text]]


def latest_flow_run():
    with get_client(sync_client=True) as client:
        return client.read_flow_runs(sort=FlowRunSort.START_TIME_DESC, limit=1)[0]


@pytest.mark.parametrize(
    ("sentences", "pairs"),
    [(FIRE[:1], []), (FIRE, [FIRE]), ([*TRAIN, *UNRELATED[:48]], [TRAIN])],
    ids=["1", "2", "50"],
)
def test_tiny_corpora(mine, tmp_path, sentences, pairs):
    (tmp_path / "a.txt").write_text("\n".join(sentences), "utf-8")
    run, report = mine(tmp_path / "a.txt")
    assert report.sentences.kept == len(sentences)
    assert texts_in(run) == set(map(frozenset, pairs))
    assert not report.recall.gated


def test_one_worker_and_an_exhaustive_search_write_the_same_rows(mine, demo):
    run, _ = mine(EXAMPLE, workers=1, exhaustive=True)
    expected = [
        pair | {"score": pytest.approx(pair["score"], abs=0.02)} for pair in pairs_in(demo[0])
    ]
    assert pairs_in(run) == expected

    def stages():
        flow_run = FlowRunFilter(id=FlowRunFilterId(any_=[latest_flow_run().id]))
        with get_client(sync_client=True) as client:
            tasks = client.read_task_runs(flow_run_filter=flow_run)
        return {task.name.rsplit("-", 1)[0] for task in tasks if task.state.is_completed()}

    wait_until(lambda: len(stages()) == 13)
    assert stages() > {"read", "sketch", "gate", "score", "report"}


def test_a_run_rescores_with_a_fitted_scorer_and_reports_it_against_gold(mine, demo, tmp_path):
    strict = [case | {"score": case["score"] * 0.85} for case in cases("conflicts.jsonl")[::3]]
    gold, scorer = write_jsonl(tmp_path / "gold.jsonl", strict), tmp_path / "scorer"
    parejas.fit(gold, scorer)
    run, report = mine(EXAMPLE, rescore=scorer, gold=gold)

    first = [(pair["sentence1"], pair["sentence2"]) for pair in pairs_in(demo[0])]
    again = dict(zip(first, parejas.score(first, scorer=scorer), strict=True))
    written = {(p["sentence1"], p["sentence2"]): p["score"] for p in pairs_in(run)}
    assert written == pytest.approx(
        {p: s.score for p, s in again.items() if s.score >= 3}, abs=0.02
    )
    assert len(first) > len(written)
    # Rescoring comes before selection, so it counts among all the pairs that first reached 3.
    stored = FinishedRun(folder := RunFolder(run), folder.manifest(), print)
    scored = stored.shards.joined(stored.manifest.files("scores"), tables.SCORES)
    sides = (stored.texts(scored[side][scored["score"] >= 3]) for side in ("first", "second"))
    rescored = parejas.score(zip(*sides, strict=True), scorer=scorer)
    assert report.pairs.dropped["rescored under 3"] == sum(s.score < 3 for s in rescored)

    [answers] = parejas.score_files(gold, tmp_path, scorers=scorer)
    expected = parejas.evaluate([(gold, answers)]).size_weighted_pearson
    assert report.evaluation.size_weighted_pearson == pytest.approx(expected, abs=0.005)
    assert "The scorer against gold" in (run / "report.html").read_text()

    parejas.fit(write_jsonl(gold, strict[1:]), scorer)
    with pytest.raises(parejas.InputError, match="the scorer of --rescore has changed"):
        mine(EXAMPLE, run, rescore=scorer, gold=gold)
    _, rebuilt = mine(EXAMPLE, run, rescore=scorer, gold=gold, rebuild=True)
    texts = [(pair["sentence1"], pair["sentence2"]) for pair in pairs_in(run)]
    expected = [result.score for result in parejas.score(texts, scorer=scorer)]
    assert [pair["score"] for pair in pairs_in(run)] == pytest.approx(expected, abs=0.001)
    assert rebuilt.evaluation.sets[0].n == len(strict) - 1


def test_an_evaluation_runs_as_a_flow(mine, tmp_path):
    (tmp_path / "gold.txt").write_text("1\n2\n4\n")
    evaluation = parejas.evaluate([(tmp_path / "gold.txt",) * 2], flow=True)
    assert evaluation.mean_pearson == pytest.approx(1)
    assert latest_flow_run().parameters == {"files": [str(tmp_path / "gold.txt")] * 2}
    assert latest_flow_run().state.is_completed()


def test_retries_in_the_users_profile_do_not_repeat_a_stage(on_server):
    tries = []

    def fail():
        tries.append(1)
        raise ValueError("once")

    retries = {"flows.default_retries": 2, "tasks.default_retries": 2}
    with temporary_settings(retries), pytest.raises(ValueError, match="once"):
        in_flow("failing", lambda: in_task("fail", fail))
    assert tries == [1]


def test_prefect_shows_the_progress_of_a_stage_and_the_summary(mine, spread, monkeypatch):
    monkeypatch.setattr("parejas.flows.recording.UPDATE_SECONDS", 0)
    mine(spread)
    own = ArtifactFilter(flow_run_id={"any_": [latest_flow_run().id]})
    with get_client(sync_client=True) as client:
        shown = {a.description: a.data for a in client.read_artifacts(artifact_filter=own)}
    assert shown["score"] == 100
    assert "2 scoring 3 or more" in str(shown["The run after this increment"])


def test_mine_and_score_agree(demo):
    pairs = pairs_in(demo[0])
    again = parejas.score((pair["sentence2"], pair["sentence1"]) for pair in pairs)
    assert [s.score for s in again] == pytest.approx([pair["score"] for pair in pairs], abs=0.02)


@pytest.fixture
def spread(tmp_path):
    """FIRE is in one document, TRAIN in one outlet, and PRICES in two outlets a month apart."""
    rows = [
        (" ".join(FIRE), "valle", "2024-01-01"),
        (TRAIN[0], "valle", "2024-01-01"),
        (TRAIN[1], "Valle", "2024-01-03"),
        (PRICES[0], "valle", "2024-01-01"),
        (PRICES[1], "costa", "2024-02-01"),
        (UNRELATED[0], "costa", None),
    ]
    records = [dict(zip(("text", "outlet", "date"), row, strict=True)) for row in rows]
    return write_jsonl(tmp_path / "a.jsonl", records)


@pytest.mark.parametrize(
    ("options", "pairs"),
    [
        ({}, [TRAIN, PRICES]),
        ({"different_outlets": True}, [PRICES]),
        ({"window_days": 2, "same_document": True}, [FIRE, TRAIN]),
    ],
)
def test_restrictions(mine, spread, options, pairs):
    run, report = mine(spread, **options)
    assert texts_in(run) == set(map(frozenset, pairs))
    assert sum(report.documents.dropped.values()) == ("window_days" in options)


def test_across_two_corpora_the_first_sentence_is_from_the_first(mine, tmp_path):
    for name, lines in {"news": [FIRE[0], PRICES[1], *TRAIN], "wiki": [FIRE[1], PRICES[0]]}.items():
        (tmp_path / f"{name}.txt").write_text("\n".join(lines), "utf-8")
    run, _ = mine(tmp_path / "news.txt", against=tmp_path / "wiki.txt")
    rows = {(p["sentence1"], p["sentence2"], p["source1"], p["source2"]) for p in pairs_in(run)}
    assert rows == {(*FIRE, "news", "wiki"), (*PRICES[::-1], "news", "wiki")}


def test_documents_are_known_by_url_or_content_and_every_drop_is_counted(mine, tmp_path):
    url, shared = "https://a.example.org/1", "https://a.example.org/"
    old = [
        {"id": 1, "text": TRAIN[0], "url": url},
        {"id": 2, "text": PRICES[0], "url": shared},
        {"id": 3, "text": PRICES[1], "url": shared},
        {"id": 4, "text": f"{FIRE[0]} Muy corta. {'Larga ' * 400}", "date": "2024-03-01"},
    ]
    new = [
        {"id": 1, "text": TRAIN[1], "url": url},
        {"id": 2, "text": FIRE[0], "date": "2024-01-01"},
        {"id": 3, "text": FIRE[1]},
        {"id": 4, "text": FIRE[1]},
        {"id": 5, "text": ""},
        {"id": 6},
    ]
    run, report = mine(
        [write_jsonl(tmp_path / "old.jsonl", old), write_jsonl(tmp_path / "new.jsonl", new)]
    )
    assert texts_in(run) == {frozenset(FIRE), frozenset(PRICES)}
    [fire] = [pair for pair in pairs_in(run) if pair["sentence1"] in FIRE]
    assert {fire["date1"], fire["date2"]} == {date(2024, 1, 1), None}
    assert report.documents.dropped == {
        "there is a later version": 1,
        "the same document again": 1,
        "empty text": 1,
        "no text field": 1,
    }
    assert report.sentences.dropped == {
        "fewer than 3 words": 1,
        "more than 2,000 characters": 1,
        "a sentence seen before": 1,
    }
    assert (report.documents.kept, report.sentences.kept, report.pairs.kept) == (6, 5, 2)


def test_a_failed_task_fails_the_run_and_the_same_command_finishes_it(mine, demo, tmp_path):
    obstacle = tmp_path / ".parejas/shards/history"
    obstacle.parent.mkdir(parents=True)
    obstacle.write_text("a file where a task needs a folder")
    with pytest.raises(OSError, match="history"):
        mine(EXAMPLE, tmp_path)
    assert [entry.name for entry in tmp_path.iterdir()] == [".parejas"]
    assert latest_flow_run().state.is_failed()

    obstacle.unlink()
    mine.client.get_task_stream()
    start = time.time()
    mine(EXAMPLE, tmp_path)
    assert pairs_in(tmp_path) == pairs_in(demo[0])
    redone = {task["key"][0].split("-")[0] for task in mine.client.get_task_stream(start)}
    assert "write_pairs" in redone
    assert not redone & {"read_pieces", "search_queries", "score_share"}


def test_planted_paraphrases_pass_the_gate_in_real_news_with_a_large_template(mine, data, tmp_path):
    lines = (data / "paraphrase/two-translations.tsv").read_text("utf-8").splitlines()[:100]
    planted = [list(map(normalise, line.split("\t"))) for line in lines]
    planted = [pair for pair in planted if len(set(pair)) == 2]
    planted = [pair for pair in planted if not any(mark in t[:-2] for t in pair for mark in ".?!")]
    planted = [pair for pair in planted if pair_kind(*pair) == "paraphrase"]
    planted = [pair for pair in planted if all(sentences_in(text) == [text] for text in pair)]
    wanted = {
        frozenset(p) for p, s in zip(planted, parejas.score(planted), strict=True) if s.score >= 3
    }
    template = [f"Mañana se esperan {n} grados y {n % 17} litros en la costa." for n in range(1200)]
    texts = [*template, *(text for pair in planted for text in pair)]
    extra = write_jsonl(tmp_path / "extra.jsonl", [{"text": text} for text in texts])

    news = gzip.decompress((data / "news/spain-2024.jsonl.gz").read_bytes()).splitlines()[:280]
    (tmp_path / "news.jsonl").write_bytes(b"\n".join(news))
    run, report = mine([tmp_path / "news.jsonl", extra])
    assert len(wanted & texts_in(run)) / len(wanted) >= 0.93
    assert report.recall.estimate >= 0.95
    assert report.sentences_scored < report.sentences.kept / 2
    ids = [pair["pair_id"] for pair in pairs_in(run)]
    assert len(set(ids)) == len(ids) == report.pairs.kept == sum(report.kinds.values())
    assert json.loads((run / "report.json").read_text()) == report.model_dump(mode="json")


def test_other_kinds_are_counted_and_a_setting_brings_them_back(mine, tmp_path):
    near_copy = FIRE[0].replace("la noche", "esa noche")
    longer = f"Tras muchas horas de espera, el portavoz confirmó que {TRAIN[0].lower()}"
    weather = [f"Mañana se esperan {n} grados de máxima en la costa del norte." for n in (18, 19)]
    corpus = tmp_path / "a.txt"
    corpus.write_text("\n".join([*FIRE, near_copy, TRAIN[0], longer, *weather]), "utf-8")
    run, report = mine(corpus)
    assert texts_in(run) in ({frozenset(FIRE)}, {frozenset((near_copy, FIRE[1]))})
    assert report.other_kinds == {"copy": 1, "contains": 1, "template": 1}
    _, report = mine(corpus, kinds=["copy", "contains", "template"], min_score=2)
    assert report.kinds == {"copy": 1, "contains": 1, "template": 1}


def test_a_syndicated_article_counts_as_one_and_boilerplate_is_dropped(mine, tmp_path):
    body, footer = " ".join(UNRELATED[:6]), UNRELATED[6]
    records = [{"text": f"{body} {text}", "outlet": text[:9]} for text in FIRE]
    records += [{"text": f"{text} {footer}", "outlet": "a"} for text in [*TRAIN, *PRICES]]
    run, report = mine(write_jsonl(tmp_path / "a.jsonl", records))
    assert texts_in(run) == {frozenset(TRAIN), frozenset(PRICES)}
    assert report.syndicated == 1
    assert report.sentences.dropped["a line that its outlet has in 4 articles or more"] == 4


def test_a_dump_in_another_language_is_read_and_its_drops_are_counted(mine, data):
    run, report = mine(data / "wikipedia/pages-articles-p2566p2583.multistream.xml.bz2")
    assert report.documents.kept > 0
    assert report.sentences.dropped["not Spanish"] == 19
    assert pairs_in(run) == []

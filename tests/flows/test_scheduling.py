"""Schedules on real Prefect servers, and the deployments that users copy."""

import bz2
import hashlib
import runpy
from functools import partial

import pyarrow.parquet as pq
import pytest

import parejas
from benchmarks.schedule import trial
from parejas.similarity.export import sample_sentences
from tests.support import (
    EXAMPLE,
    FIRE,
    ROOT,
    TRAIN,
    pairs_in,
    serving,
    web_page,
)

SITE = "<siteinfo><base>https://es.wikipedia.org/wiki/Portada</base></siteinfo>"


def test_a_schedule_retries_a_killed_run_skips_missed_ones_and_leaves_nothing_behind(
    tmp_path, demo
):
    states = trial(tmp_path, by_the_clock=False)
    assert states == ["Cancelled", "Cancelled", "Crashed", "Completed"]
    assert pairs_in(tmp_path / "run") == pairs_in(demo[0])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cron": "every night"}, "is no cron expression"),
        ({"cron": "0 3 31 2 *"}, "is no cron expression"),
        ({"timezone": "Madrid"}, "Madrid is no time zone"),
        ({"corpora": "absent"}, "absent does not exist"),
        ({"name": "../a"}, "may hold only"),
        ({"min_score": 2}, "add --rebuild"),
    ],
)
def test_what_would_fail_every_night_is_refused_at_once(demo, options, message):
    with pytest.raises(parejas.InputError, match=message):
        parejas.schedule(**{"corpora": EXAMPLE, "out": demo[0], "cron": "0 3 * * *"} | options)


@pytest.fixture
def deployment(mine, monkeypatch):
    monkeypatch.setattr(parejas, "mine", partial(parejas.mine, client=mine.client))
    return lambda name: runpy.run_path(ROOT / f"flows/{name}.py")[name]


def test_the_nightly_flow_moves_its_cursor_only_after_a_whole_export(
    deployment, tmp_path, monkeypatch
):
    unrelated = sample_sentences()[0]
    nightly, routes, exports = deployment("daily_news"), {}, tmp_path / "exports"
    monkeypatch.setattr(parejas, "collect", partial(parejas.collect, delay=0))

    def night(*texts):
        for text in texts:
            filler = [unrelated.pop() for _ in range(4)]
            routes[f"/{len(routes)}"] = web_page(text, *filler)
        links = "".join(
            f"<item><link>{site.url}{path}</link></item>" for path in routes if path != "/feed"
        )
        routes["/feed"] = f'<rss version="2.0"><channel>{links}</channel></rss>'
        nightly(tmp_path / "feeds.txt", tmp_path)

    def exported(name):
        files = [exports / name / f"{split}.parquet" for split in ("train", "dev", "test")]
        rows = [row for file in files for row in pq.read_table(file).to_pylist()]
        return {frozenset((row["sentence1"], row["sentence2"])) for row in rows}

    def cut_short(*arguments, real=parejas.export, **options):
        real(*arguments, **options).files[0].unlink()
        raise OSError("the export was cut short")

    with serving(routes) as site:
        (tmp_path / "feeds.txt").write_text(f"{site.url}/feed\n")
        night(*FIRE)
        with monkeypatch.context() as patch, pytest.raises(OSError, match="cut short"):
            patch.setattr(parejas, "export", cut_short)
            night(*TRAIN)
        assert [folder.name for folder in exports.glob("[!.]*")] == ["000000"]
        night()
        night()
    assert sorted(folder.name for folder in exports.iterdir()) == ["000000", "000001"]
    assert (exported("000000"), exported("000001")) == ({frozenset(FIRE)}, {frozenset(TRAIN)})


def test_the_monthly_flow_takes_a_pages_new_revision(deployment, tmp_path):
    monthly, routes = deployment("monthly_wikipedia"), {}

    def month(date, *pages):
        body = "".join(
            f"<page><title>P{n}</title><ns>0</ns><id>{n}</id>"
            f"<revision><id>{revision}</id><text>{text}</text></revision></page>"
            for n, (revision, text) in enumerate(pages, 1)
        )
        dump, name = (
            bz2.compress(f"<mediawiki>{SITE}{body}</mediawiki>".encode()),
            f"eswiki-{date}-pages-articles-multistream.xml.bz2",
        )
        routes[f"/eswiki/{date}/{name}"] = dump
        routes["/eswiki/latest/eswiki-latest-sha1sums.txt"] = (
            f"{hashlib.sha1(dump).hexdigest()}  {name}"
        )
        monthly(tmp_path, "a@example.org", site.url)
        rows = pq.read_table(tmp_path / "dataset/data").to_pylist()
        return {frozenset((row["sentence1"], row["sentence2"])) for row in rows}

    with serving(routes) as site:
        assert month(20261101, (1, FIRE[0]), (2, FIRE[1]), (3, TRAIN[0])) == {frozenset(FIRE)}
        assert month(20261201, (1, FIRE[0]), (4, TRAIN[1]), (3, TRAIN[0])) == {frozenset(TRAIN)}

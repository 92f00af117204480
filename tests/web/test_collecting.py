"""Every address here is a server that the test starts on loopback."""

import gzip
import time
from datetime import date
from ipaddress import ip_address

import pytest

import parejas
from parejas.corpus.articles import MAX_PAGE
from parejas.web.addresses import is_public
from tests.support import FIRE, PRICES, TRAIN, command, read, serving, web_page

PAGE = web_page(*(" ".join(pair) for pair in (FIRE, TRAIN, PRICES)))


def rss(*links):
    day = "<pubDate>Tue, 05 Mar 2024 23:30:00 -0400</pubDate>"
    items = "".join(f"<item><link>{link}</link>{day}</item>" for link in links)
    return f'<rss version="2.0"><channel>{items}</channel></rss>'


def collect(server, out, **options):
    return parejas.collect(f"{server.url}/feed", out, progress=False, **({"delay": 0} | options))


def test_the_command_writes_a_corpus_and_fetches_nothing_twice(tmp_path):
    def feed(request):
        unchanged = request.headers["If-None-Match"] == '"1"'
        return (304, {}, "") if unchanged else (200, {"ETag": '"1"'}, rss("/a", "/a?utm_source=x"))

    with serving({"/feed": feed, "/a": PAGE}) as server:
        arguments = f"{server.url}/feed", "--out", tmp_path, "--delay", 0
        first, second = (command("collect", *arguments, "--contact", "a@example.org") for _ in "12")
    assert first.stdout.startswith("New articles: 1\n")
    assert second.stdout == "New articles: 0\n"
    assert server.paths() == ["/robots.txt", "/feed", "/a", "/robots.txt", "/feed"]
    assert server.requests[-1][1]["If-None-Match"] == '"1"'
    assert all("a@example.org" in headers["User-Agent"] for _, headers in server.requests)
    [document] = read(tmp_path)
    assert (document.url, document.date) == (f"{server.url}/a", date(2024, 3, 5))
    assert FIRE[0] in document.text


def test_atom_and_an_index_of_packed_sitemaps(tmp_path):
    atom = '<feed xmlns="http://www.w3.org/2005/Atom"><entry><link href="/a"/></entry></feed>'
    routes = {
        "/atom": atom,
        "/index": "<sitemapindex><sitemap><loc>/map.gz</loc></sitemap></sitemapindex>",
        "/map.gz": gzip.compress(b"<urlset><url><loc>/b</loc></url></urlset>"),
    }
    with serving(routes | {"/a": PAGE, "/b": PAGE}) as server:
        (tmp_path / "feeds.txt").write_text(f"# Prensa\n{server.url}/atom\n\n{server.url}/index\n")
        assert parejas.collect(tmp_path / "feeds.txt", tmp_path / "news", delay=0).articles == 2


def test_robots_txt_binds_links_and_redirects(tmp_path):
    routes = {
        "/robots.txt": "User-agent: parejas\nDisallow: /private",
        "/feed": rss("/private/a", "/moved"),
        "/moved": lambda request: (302, {"Location": "/private/b"}, ""),
    }
    with serving(routes) as server:
        assert collect(server, tmp_path).skipped == {"robots.txt forbids it": 2}
    assert not any("private" in path for path in server.paths())


@pytest.mark.parametrize(
    ("robots", "busy"), [("User-agent: *\nCrawl-delay: 3600", False), ("", True)]
)
def test_a_host_that_asks_for_a_long_wait_is_left_alone_in_later_runs_too(tmp_path, robots, busy):
    routes = {"/robots.txt": robots, "/feed": lambda request: (429, {"Retry-After": 3600}, "")}
    with serving(routes) as server:
        for _ in range(2):
            with pytest.raises(parejas.ParejasError, match="come back later"):
                collect(server, tmp_path)
    assert server.paths() == ["/robots.txt"] + ["/feed"] * busy


def test_an_article_that_fails_is_fetched_by_a_later_run(tmp_path):
    routes = {"/feed": rss("/a"), "/a": lambda request: (503, {"Retry-After": 0}, "")}
    with serving(routes) as server:
        assert collect(server, tmp_path).waiting == 1
        routes |= {"/feed": rss(), "/a": PAGE}
        assert collect(server, tmp_path).articles == 1


def test_sizes_and_times_are_limited(tmp_path):
    routes = {
        "/feed": rss("/large", "/packed", "/slow", "/a"),
        "/large": b" " * (MAX_PAGE + 1),
        "/packed": gzip.compress(b" " * (MAX_PAGE + 1)),
        "/slow": lambda request: time.sleep(4) or (200, {}, PAGE),
        "/a": PAGE,
    }
    with serving(routes) as server:
        result = collect(server, tmp_path, timeout=2)
    assert result.skipped == {f"larger than {MAX_PAGE:,} bytes": 2, "no whole answer in 2 s": 1}
    assert result.articles == 1


def test_a_feed_cannot_lead_to_another_private_server_or_a_file(tmp_path):
    (secret := tmp_path / "secret.html").write_text(PAGE, "utf-8")
    with serving({"/a": PAGE}) as private:
        routes = {
            "/feed": rss(f"{private.url}/a", "/moved", secret.as_uri()),
            "/moved": lambda request: (302, {"Location": f"{private.url}/a"}, ""),
        }
        with serving(routes) as server:
            result = collect(server, tmp_path / "news")
    assert private.requests == []
    assert result.skipped == {"a link to a private address": 2, "a link that is not to the web": 1}


@pytest.mark.parametrize(
    "address", ["10.0.0.1", "169.254.0.1", "::ffff:127.0.0.1", "64:ff9b::a00:1"]
)
def test_which_addresses_are_private(address):
    """Nothing is contacted."""
    assert not is_public(ip_address(address))
    assert is_public(ip_address("93.184.0.1"))


def test_articles_behind_a_temporary_notice_or_cut_short_are_fetched_later(tmp_path):
    away = dict.fromkeys(["/a", "/b"], lambda request: (302, {"Location": "/notice"}, ""))
    cut = gzip.compress(PAGE.encode())[:-40]
    routes = {"/feed": rss("/a", "/b", "/c"), "/notice": PAGE, "/c": cut} | away
    with serving(routes) as server:
        collect(server, tmp_path)
        routes |= dict.fromkeys(["/a", "/b", "/c"], PAGE)
        assert collect(server, tmp_path).articles == 3


def test_the_encoding_that_the_server_declares_is_used(tmp_path):
    page = PAGE.replace('<meta charset="utf-8">', "").replace("por ciento", "€")
    headers = {"Content-Type": "text/html; charset=iso-8859-15"}
    routes = {"/feed": rss("/a"), "/a": lambda request: (200, headers, page.encode("iso-8859-15"))}
    with serving(routes) as server:
        collect(server, tmp_path)
    assert "un cinco € el año pasado" in read(tmp_path)[0].text

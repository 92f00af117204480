import pytest

import parejas
from parejas.report.figures import Report
from parejas.report.page import render
from tests.support import pairs_in


@pytest.fixture
def report(demo):
    return Report.model_validate_json((demo[0] / "report.json").read_bytes())


@pytest.mark.parametrize("width", [375, 1280])
def test_the_page_shows_the_run_offline(browser, demo, report, width):
    page = browser.new_page(offline=True, viewport={"width": width, "height": 800})
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((demo[0] / "report.html").as_uri())

    assert len(requests) == 1
    assert page.inner_text("#pairs td") == str(len(pairs_in(demo[0])))
    assert "a line that its outlet has" in page.inner_text("#funnel")
    bars = [bar.bounding_box()["height"] > 0 for bar in page.locator("#histogram rect").all()]
    assert bars == [count > 0 for count in report.histogram]
    assert page.locator("#examples h3").count() == 5
    assert page.locator("#examples a").first.get_attribute("href").startswith("https://")
    assert "no gate" in page.inner_text("#recall")
    assert "find neighbours" in page.inner_text("#time")
    assert "MiniLM" in page.inner_text("#settings")
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_text_from_a_corpus_stays_text(browser, report):
    markup = '"><img src=x onerror=alert(1)><b id="made">{{ 7 * 7 }}'
    example = dict.fromkeys(["sentence1", "source1", "source2", "record1"], markup)
    urls = {"url1": "javascript:alert(1)", "url2": f"https://example.org/{markup}"}
    report.examples = [report.examples[0] | example | urls]
    report.problems = [markup]
    page = browser.new_page(offline=True)
    page.set_content(render(report))
    assert page.locator("img, #made").count() == 0
    assert [link.get_attribute("href") for link in page.locator("a").all()] == [urls["url2"]]
    assert page.locator(".pair p").first.inner_text() == markup == page.inner_text("#problems li")


def test_an_evaluation_has_plots_and_the_worst_errors_as_text(browser, tmp_path):
    markup = "<img src=x> y otras palabras"
    files = {"gs": "0\n2\n\n4\n", "output": "0\t90\n2\t60\n1\t60\n1\t30\n"}
    for kind, text in (files | {"input": "uno\tdos\n" * 3 + f"{markup}\ttres\n"}).items():
        (tmp_path / f"STS.{kind}.a.txt").write_text(text)
    couple = tmp_path / "STS.gs.a.txt", tmp_path / "STS.output.a.txt"
    parejas.evaluate([couple], against=couple[0], report=tmp_path / "page.html")
    page = browser.new_page(offline=True, viewport={"width": 375, "height": 800})
    page.goto((tmp_path / "page.html").as_uri())
    assert page.inner_text("h1") == "Size-weighted Pearson 0.500"
    assert (
        page.locator(".scatter circle").count() == page.locator(".calibration circle").count() == 3
    )
    assert page.locator(".miss p").first.inner_text() == markup
    assert "-0.500" in page.inner_text("#comparison")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_the_estimate_is_shown_with_what_it_cannot_see(browser, report):
    report.recall = report.recall.model_copy(update={"gated": True, "estimate": 0.953})
    page = browser.new_page(offline=True)
    page.set_content(render(report))
    assert "about 95.3%" in page.inner_text("#recall")
    assert "cannot see" in page.inner_text("#recall")

"""The round trip through a real Label Studio, which needs an environment of its own."""

import json
import os
import subprocess
from contextlib import suppress

import httpx
import pytest

import parejas
from parejas.lexical.relations import flipped
from tests.parts import free_port, program
from tests.support import wait_until, write_rows

pytestmark = pytest.mark.slow
MARKUP = "<img src=x id=made> $b"
ITEMS = {
    "entailment": {
        ("perro", "animal"): "forward",
        ("mueble", MARKUP): "reverse",
        ("sí", "no"): "opposite",
    },
    "similarity": {("Llueve mucho.", "Diluvia."): 4.0, ("Llueve mucho.", MARKUP): 0.0},
}


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    port, offline = free_port(), {"COLLECT_ANALYTICS": "0", "LATEST_VERSION_CHECK": "0"}
    offline |= {"SENTRY_DSN": "", "FRONTEND_SENTRY_DSN": "", "FEATURE_FLAGS_OFFLINE": "1"}
    arguments = ["start", "--no-browser", "--internal-host", "127.0.0.1", "--port", str(port)]
    arguments += ["--data-dir", tmp_path_factory.mktemp("studio")]

    def answers():
        with suppress(httpx.TransportError):
            return httpx.get(f"http://127.0.0.1:{port}/health").is_success

    with subprocess.Popen(
        [program("label-studio"), *arguments], env=os.environ | offline
    ) as server:
        try:
            wait_until(lambda: answers() or server.poll() is not None, 600)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def signed_up(browser, studio, name):
    page = browser.new_context(base_url=studio).new_page()
    page.route(lambda url: not url.startswith(studio), lambda route: route.abort())
    page.goto("/user/signup/")
    token = page.input_value("[name=csrfmiddlewaretoken]")
    form = {"email": f"{name}@example.org", "password": "a long password", "how_find_us": "Other"}
    assert page.request.post("/user/signup/", form=form | {"csrfmiddlewaretoken": token}).ok
    return page


@pytest.mark.parametrize("task", ITEMS)
def test_clicks_in_label_studio_become_gold(browser, studio, tmp_path, task):
    truth, batch = ITEMS[task], tmp_path / "batch"
    rows = [["item", "text1", "text2"], *([n, *pair] for n, pair in enumerate(truth))]
    parejas.labels_export(write_rows(tmp_path / "items.csv", rows), batch, task=task, votes=2)
    pages = [signed_up(browser, studio, f"{task}{number}") for number in (1, 2)]
    project, tasks = (
        json.loads((batch / f"label-studio/{n}.json").read_bytes()) for n in ("project", "tasks")
    )
    api = pages[0].request
    created = api.post("/api/projects/", data=project).json()
    assert created["maximum_annotations"] == 2
    assert api.post(f"/api/projects/{created['id']}/import", data=tasks).json()[
        "task_count"
    ] == len(truth)

    from parejas.labels.schemes import SCHEMES

    names = {option.value: " / ".join(option.names) for option in SCHEMES[task].options}
    for page in pages:
        page.goto(f"/projects/{created['id']}/data?labeling=1")
        page.get_by_text("Instrucciones").wait_for()
        page.keyboard.press("Escape")
        done = set()
        for _ in truth:
            texts = page.locator(".lsf-htx-richtext")
            wait_until(
                lambda t=texts, d=done: t.count() == 2 and tuple(t.all_inner_texts()) not in d, 30
            )
            done.add(pair := tuple(texts.all_inner_texts()))
            label = truth[pair] if pair in truth else flipped(truth[pair[::-1]])
            page.get_by_text(names[str(label).removesuffix(".0")]).click()
            with page.expect_response("**/annotations*"):
                page.get_by_label("Submit current annotation").click()

    for kind, suffix in {"JSON": "json", "JSON_MIN": "json", "CSV": "csv"}.items():
        export = api.get(f"/api/projects/{created['id']}/export?exportType={kind}").body()
        (file := tmp_path / f"{kind}.{suffix}").write_bytes(export)
        result = parejas.labels_aggregate(file, batch=batch)
        assert result.labels == {str(n): label for n, label in enumerate(truth.values())}
        assert (result.annotators, result.fleiss_kappa) == (2, 1)
        assert "example.org" not in result.model_dump_json()

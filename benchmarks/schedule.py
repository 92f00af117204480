"""A one-minute schedule on its own server, with input added between runs and one run killed.

python -m benchmarks.schedule
"""

import os
import re
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import httpx
import psutil

from benchmarks.harness import PAREJAS, show
from tests import parts
from tests.support import alive, example_records, pairs_in, wait_until, write_jsonl


class Prefect:
    """One deployment, through the REST API."""

    def __init__(self, url: str, password: str) -> None:
        self._http = httpx.Client(base_url=url, auth=tuple(password.split(":")), trust_env=False)
        [self.deployment] = wait_until(lambda: self.post("deployments/filter"))

    def post(self, path: str, **body: Any) -> Any:
        return self._http.post(f"api/{path}", json=body).raise_for_status().json()

    def run(self, minutes_late: int = 0) -> None:
        when = (datetime.now(UTC) - timedelta(minutes=minutes_late)).isoformat()
        state = {"type": "SCHEDULED", "state_details": {"scheduled_time": when}}
        self.post(f"deployments/{self.deployment['id']}/create_flow_run", state=state)

    def states(self) -> list[str]:
        wanted = {"id": {"any_": [self.deployment["id"]]}}
        runs = self.post("flow_runs/filter", deployments=wanted, sort="EXPECTED_START_TIME_ASC")
        return [run["state_name"] for run in runs if run["state_type"] != "SCHEDULED"]


def trial(folder: Path, by_the_clock: bool) -> list[str]:
    """The state of each run. If not `by_the_clock`, runs are made due through the API."""
    (news := folder / "news").mkdir()
    log, records = folder / "log", example_records()
    cron = "* * * * *" if by_the_clock else "0 0 29 2 *"
    command = [
        PAREJAS,
        "schedule",
        news,
        "--out",
        folder / "run",
        "--cron",
        cron,
        "--name",
        "trial",
    ]
    options = ["--timezone", "Europe/Madrid", "--retry-delay", 0, "--port", parts.free_port()]
    write_jsonl(news / "a.jsonl", records[:10])
    environment = {k: v for k, v in os.environ.items() if not k.startswith("PREFECT_API")}
    environment["XDG_STATE_HOME"] = str(folder)
    with parts.started([*command, *options], log, env=environment) as schedule:
        wait_until(lambda: "Serving" in log.read_text() or schedule.poll())
        url, file = re.search(
            r"UI is at (\S+), and its password is in (.+)", log.read_text()
        ).groups()
        prefect = Prefect(url, Path(file).read_text().strip())
        assert httpx.post(f"{url}/api/flows/filter", trust_env=False).status_code == 401
        assert "<title>Prefect" in httpx.get(url, trust_env=False, follow_redirects=True).text
        if by_the_clock:
            wait_until(lambda: "Completed" in prefect.states())
            show("Pairs after the first run", str(len(pairs_in(folder / "run"))))
        write_jsonl(news / "b.jsonl", records[10:16])
        if not by_the_clock:
            (own := psutil.Process(schedule.pid)).suspend()
            for minutes in (3, 2, 1):  # All are due, even by a time that it read before its pause.
                prefect.run(minutes)
            own.resume()

        wait_until(lambda: log.read_text().count("drop duplicates") > by_the_clock)
        below = psutil.Process(schedule.pid).children()
        [victim] = [own for own in below if "parejas.flows.executing" in own.cmdline()]
        write_jsonl(news / "c.jsonl", records[16:])
        victim.kill()
        wait_until(lambda: prefect.states().count("Completed") >= 1 + 2 * by_the_clock)

        states, artifacts = prefect.states(), prefect.post("artifacts/filter")
        assert any("16 scoring 3 or more" in str(own["data"]) for own in artifacts)
        assert not prefect.post(
            "flow_runs/filter", flow_runs={"state": {"type": {"any_": ["RUNNING"]}}}
        )
        below = psutil.Process(schedule.pid).children(recursive=True)
        schedule.kill()
        wait_until(lambda: not alive(below), seconds=30)
    assert "Traceback" not in log.read_text()
    return states


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        show("The runs", ", ".join(trial(Path(scratch), by_the_clock=True)))
        show(
            "Pairs at the end, where one run on everything has 16",
            str(len(pairs_in(Path(scratch, "run")))),
        )

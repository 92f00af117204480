"""Runs a call as a Prefect task or flow.

Prefect would walk through, hash and store whatever it is passed, so it is passed only what is worth
seeing in its UI. Its cache is off, because the shard files are the cache. So are any retries that a
user's profile asks for: a second try would print its scores, or commit its increment, again.
"""

import inspect
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import httpx
from prefect import flow, task
from prefect.artifacts import (
    create_progress_artifact,
    create_table_artifact,
    update_progress_artifact,
)
from prefect.cache_policies import NO_CACHE

from parejas.errors import ParejasError
from parejas.flows.server import outage
from parejas.progress import Progress

UPDATE_SECONDS = 3


def in_task[Result](
    name: str, call: Callable[[], Result], progress: Progress | None = None
) -> Result:
    @task(name=name, cache_policy=NO_CACHE, persist_result=False, retries=0)
    def run() -> Result:
        bar = _Bar(name)
        if progress:
            progress.watcher = bar.show
        result = call()
        bar.finish()
        return result

    return run()


class _Bar:
    """A progress artifact, for a task that lasts long enough to be watched."""

    def __init__(self, name: str) -> None:
        self._name, self._shown = name, time.monotonic()
        self._artifact: Any = None

    def show(self, share: float) -> None:
        if time.monotonic() - self._shown >= UPDATE_SECONDS:
            self._send(100 * share)

    def finish(self) -> None:
        if self._artifact:
            self._send(100)

    def _send(self, percent: float) -> None:
        with suppress(httpx.HTTPError):  # A server that is restarting must not cost hours of work.
            if self._artifact:
                update_progress_artifact(self._artifact, percent)
            else:
                self._artifact = create_progress_artifact(percent, description=self._name)
        self._shown = time.monotonic()


def show_summary(key: str, figures: Mapping[str, str]) -> None:
    """The figures hold none of the user's text, which Prefect would take for Markdown."""
    rows = [{"figure": name, "value": value} for name, value in figures.items()]
    create_table_artifact(rows, key=key, description="The run after this increment")


def in_flow[Result](name: str, call: Callable[[], Result], **shown: Any) -> Result:
    def run(**parameters: Any) -> Result:
        return call()

    # Prefect shows the parameters under the names in the signature.
    names = [inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY) for key in shown]
    run.__signature__ = inspect.Signature(names)  # type: ignore[attr-defined]
    recorded = flow(name=name, persist_result=False, retries=0, validate_parameters=False)(run)
    try:
        result: Result = recorded(**shown)
    except Exception as error:
        # Ctrl-C while Prefect sets a task up makes Prefect itself fail, as it reports the crash.
        if isinstance(error.__context__, KeyboardInterrupt):
            raise KeyboardInterrupt from None
        # On first contact, Prefect wraps the failure in a RuntimeError.
        cause = error.__cause__ if isinstance(error, RuntimeError) else error
        if isinstance(cause, httpx.HTTPError):
            raise ParejasError(
                f"{outage(cause)} Check PREFECT_API_URL and your Prefect profile, and run again: "
                "finished work is kept."
            ) from None
        raise
    return result

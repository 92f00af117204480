"""Chooses the Prefect server: the user's own if their profile names one, else a private one."""

import os
import secrets
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

lazy import httpx
lazy from prefect import context, settings
lazy from prefect.events.worker import EventsWorker
lazy from prefect.logging.handlers import APILogWorker

from parejas import child, telemetry
from parejas.loading import load_prefect
from parejas.store.atomic import write_text

PASSWORD_FILE = "password"


@contextmanager
def starting_server(
    home: Path | None = None, port: int | None = None
) -> Iterator[Callable[[], child.Child | None]]:
    """Start a server in the background if one is needed. Call the result to wait and use it.

    One with a `home` keeps its history and its password there, runs schedules, and has a UI.
    """
    # Prefect takes a second to load and read its profile, so the server starts before we know.
    if ("prefect" in sys.modules or "PREFECT_API_URL" in os.environ) and _has_server():
        yield lambda: None
        return
    password = f"parejas:{secrets.token_urlsafe(24)}"
    if home:
        if not (home / PASSWORD_FILE).exists():
            write_text(home / PASSWORD_FILE, f"{password}\n")
        password = (home / PASSWORD_FILE).read_text("utf-8").strip()
    arguments = [str(home), str(port or "")] if home else []
    environment = {k: v for k, v in os.environ.items() if not k.upper().startswith("PREFECT_")}
    environment |= telemetry.OPT_OUTS
    environment["PREFECT_SERVER_API_AUTH_STRING"] = password
    with ExitStack() as cleanup:
        host = cleanup.enter_context(
            child.running("Starting Prefect", "parejas.flows.serving", *arguments, env=environment)
        )

        def connect() -> child.Child | None:
            if _has_server():
                cleanup.close()
                return None
            own: dict[Any, str] = {
                settings.PREFECT_API_URL: host.answer(),
                settings.PREFECT_API_AUTH_STRING: password,
            }
            cleanup.enter_context(
                settings.temporary_settings(own, restore_defaults=[settings.PREFECT_API_KEY])
            )
            # Otherwise an office proxy is sent the requests, and the password.
            direct = f"127.0.0.1,{os.environ.get('no_proxy') or os.environ.get('NO_PROXY', '')}"
            cleanup.enter_context(_variable("no_proxy", direct.rstrip(",")))
            cleanup.callback(_flush)
            return host

        yield connect


@contextmanager
def prefect_server() -> Iterator[None]:
    """Run flows of your own in this block, on the server that `parejas.mine` would use."""
    with starting_server() as connect:
        connect()
        yield


def outage(error: httpx.HTTPError) -> str:
    """Without the address, which may hold a password."""
    refused = isinstance(error, httpx.HTTPStatusError) and f"HTTP {error.response.status_code}"
    return f"The Prefect server does not answer: {refused or type(error).__name__}."


def _has_server() -> bool:
    load_prefect()
    in_run = context.FlowRunContext.get() or context.TaskRunContext.get()
    return bool(in_run or settings.PREFECT_API_URL.value())


@contextmanager
def _variable(name: str, value: str) -> Iterator[None]:
    before = os.environ.get(name)
    os.environ[name] = value
    try:
        yield
    finally:
        if before is None:
            del os.environ[name]
        else:
            os.environ[name] = before


def _flush() -> None:
    """Prefect sends logs and events from threads, which would keep trying a server that is gone."""
    for worker in (APILogWorker, EventsWorker):
        # In a notebook's event loop, these calls would return something to await.
        with ThreadPoolExecutor(1) as pool:
            pool.submit(worker.drain_all, timeout=5).result()

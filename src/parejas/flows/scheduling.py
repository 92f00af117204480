"""Serves a flow as a Prefect deployment, on a cron schedule."""

import re
import signal
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import httpx
from cronsim import CronSim, CronSimError
from filelock import FileLock, Timeout
from platformdirs import user_state_path
from prefect import Flow, get_client
from prefect.schedules import Cron
from prefect.settings import PREFECT_API_URL
from tzlocal import get_localzone_name

from parejas.errors import InputError, ParejasError
from parejas.flows.runner import POLL_SECONDS, Runs, outage_borne, say
from parejas.flows.server import PASSWORD_FILE, outage, starting_server


@dataclass(frozen=True)
class Timetable:
    cron: str
    timezone: str | None = None  # this machine's
    retries: int = 2
    retry_delay: float = 60  # seconds
    time_limit: float = 24  # hours, after which a run is taken to hang

    def schedule(self) -> Any:
        zone = self.timezone or get_localzone_name() or "UTC"
        try:
            now = datetime.now(ZoneInfo(zone))
        except ZoneInfoNotFoundError, ValueError, OSError:
            raise InputError(f"{zone} is no time zone. Give one such as Europe/Madrid.") from None
        try:
            if len(self.cron.split()) != 5:
                raise CronSimError("it needs five fields")
            next(CronSim(self.cron, now))
        except (CronSimError, StopIteration) as error:
            raise InputError(
                f"{self.cron!r} is no cron expression that ever comes round: {error}. "
                '"0 3 * * *" is every night at three.'
            ) from None
        if self.retries < 0 or not 0 <= self.retry_delay < 1e7:
            raise InputError("--retries and --retry-delay must be 0 or more.")
        if not self.time_limit > 0:
            raise InputError("--time-limit must be above 0.")
        return Cron(self.cron, timezone=zone)


def serve(
    flow: Flow[..., Any],
    timetable: Timetable,
    name: str,
    parameters: Mapping[str, Any] | None = None,
    port: int | None = None,
    environment: Mapping[str, str] | None = None,
) -> None:
    """Serve a flow that is defined at the top of its file, until Ctrl-C or SIGTERM.

    Prefect shows and stores `parameters`. `environment` reaches the flow's process alone.
    """
    schedule = timetable.schedule()
    if not re.fullmatch(r"\w[\w.-]{0,99}", name):
        raise InputError(f"The name {name!r} may hold only letters, digits, dots and dashes.")
    home = user_state_path("parejas") / "schedules" / name
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(KeyboardInterrupt), _stopped_by_sigterm(), ExitStack() as running:
        try:
            running.enter_context(FileLock(home / "lock", blocking=False))
        except Timeout:
            raise InputError(f"{name} is being served already. Stop it, or give --name.") from None
        host = running.enter_context(starting_server(home, port))()
        if host:
            address = PREFECT_API_URL.value().removesuffix("/api")
            say(f"Prefect's UI is at {address}, and its password is in {home / PASSWORD_FILE}")
        client = running.enter_context(get_client(sync_client=True))
        try:
            deployment: Any = flow.to_deployment(
                name, schedule=schedule, parameters=dict(parameters or {})
            )
            limits = timetable.retries, timetable.retry_delay, timetable.time_limit
            runs = Runs(client, deployment.apply(), *limits)
        except httpx.HTTPError as error:
            raise ParejasError(outage(error)) from None
        say(f"Serving {flow.name}/{name} at {timetable.cron} ({schedule.timezone}).")
        entrypoint = f"{flow.fn.__code__.co_filename}:{flow.fn.__name__}"
        while not host or host.exit_status() is None:
            with outage_borne():
                runs.bury()
                if due := runs.latest_due():
                    runs.execute(due, entrypoint, environment or {})
            time.sleep(POLL_SECONDS)
        raise ParejasError("The Prefect server has stopped.")


@contextmanager
def _stopped_by_sigterm() -> Iterator[None]:
    with ExitStack() as undo:
        if threading.current_thread() is threading.main_thread():
            before = signal.signal(signal.SIGTERM, signal.default_int_handler)
            undo.callback(signal.signal, signal.SIGTERM, before)
        yield

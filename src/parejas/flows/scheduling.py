"""Serves a flow on a cron schedule, one run at a time, each in a process of its own.

Prefect's own runner starts every run that was missed, does not retry one that is killed, and leaves
it running if the runner is killed itself.
"""

import os
import re
import signal
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import httpx
from cronsim import CronSim, CronSimError
from filelock import FileLock, Timeout
from platformdirs import user_state_path
from prefect import Flow, get_client, states
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas import FlowRun, State, StateType
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.responses import SetStateStatus
from prefect.client.schemas.sorting import FlowRunSort
from prefect.exceptions import ObjectNotFound
from prefect.schedules import Cron
from prefect.settings import PREFECT_API_URL, get_current_settings
from tzlocal import get_localzone_name

from parejas import child
from parejas.errors import InputError, ParejasError
from parejas.flows.server import PASSWORD_FILE, starting_server

POLL_SECONDS = 2
RETRY = "retry-"  # and its number, as a tag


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
            _say(f"Prefect's UI is at {address}, and its password is in {home / PASSWORD_FILE}")
        client = running.enter_context(get_client(sync_client=True))
        try:
            deployment: Any = flow.to_deployment(
                name, schedule=schedule, parameters=dict(parameters or {})
            )
            runs = _Runs(client, deployment.apply(), timetable)
        except httpx.HTTPError as error:
            raise ParejasError(f"The Prefect server does not answer: {_plain(error)}") from None
        _say(f"Serving {flow.name}/{name} at {timetable.cron} ({schedule.timezone}).")
        entrypoint = f"{flow.fn.__code__.co_filename}:{flow.fn.__name__}"
        while not host or host.exit_status() is None:
            with _outage_borne():
                runs.bury()
                if due := runs.latest_due():
                    runs.execute(due, entrypoint, environment or {})
            time.sleep(POLL_SECONDS)
        raise ParejasError("The Prefect server has stopped.")


@dataclass(frozen=True)
class _Runs:
    client: SyncPrefectClient
    deployment: UUID
    timetable: Timetable

    def _in(self, *kinds: StateType, **more: Any) -> list[FlowRun]:
        wanted = {"deployment_id": {"any_": [self.deployment]}, "state": {"type": {"any_": kinds}}}
        return self.client.read_flow_runs(
            flow_run_filter=FlowRunFilter.model_validate(wanted | more),
            sort=FlowRunSort.EXPECTED_START_TIME_DESC,
        )

    def _set(self, run: FlowRun, state: State[Any]) -> None:
        self.client.set_flow_run_state(run.id, state, force=True)

    def bury(self) -> None:
        """One that died with an earlier schedule, or in an outage, would run for ever in the UI."""
        for run in self._in(StateType.PENDING, StateType.RUNNING, StateType.CANCELLING):
            self._ended(run, states.Crashed(message="Its end was not recorded."))

    def latest_due(self) -> FlowRun | None:
        """One run catches up on everything, so any earlier ones that wait are cancelled."""
        overdue = {"next_scheduled_start_time": {"before_": datetime.now(UTC)}}
        while (due := self._in(StateType.SCHEDULED, **overdue))[1:]:
            # One that a person started may have other parameters, and is left for its turn.
            missed = [run for run in due[1:] if run.parameters == due[0].parameters]
            for run in missed:
                self._set(run, states.Cancelled(message="A later run takes its place."))
            if not missed:
                break
        return due[0] if due else None

    def execute(self, run: FlowRun, entrypoint: str, environment: Mapping[str, str]) -> None:
        if self.client.set_flow_run_state(run.id, states.Pending()).status != SetStateStatus.ACCEPT:
            return
        _say(f"Starting {run.name}.")
        settings = get_current_settings().to_environment_variables(exclude_unset=True)
        with child.running(
            run.name,
            "parejas.flows.executing",
            entrypoint,
            str(run.id),
            env={**os.environ, **settings, **environment},
            aloud=True,
        ) as process:
            status, deadline = None, time.monotonic() + 3600 * self.timetable.time_limit
            end: State[Any] | None = None
            try:
                while not end and (status := process.exit_status(POLL_SECONDS)) is None:
                    if time.monotonic() > deadline:
                        end = states.Crashed(message="It passed its time limit, and was stopped.")
                    with _outage_borne():
                        self.latest_due()
                        if run.id in {own.id for own in self._in(StateType.CANCELLING)}:
                            end = states.Cancelled(message="It was cancelled.")
            except KeyboardInterrupt:
                with _outage_borne():
                    self._set(run, states.Crashed(message="The schedule was stopped."))
                raise
        self._ended(run, end or states.Crashed(message=f"Its process ended with status {status}."))

    def _ended(self, run: FlowRun, otherwise: State[Any]) -> None:
        state = self.client.read_flow_run(run.id).state
        if not state or not state.is_final():
            self._set(run, state := otherwise)
        _say(f"{run.name}: {state.name}. {state.message or ''}".strip())
        below = {"parent_flow_run_id": {"any_": [run.id]}, "state": {"type": {"any_": ["RUNNING"]}}}
        for subflow in self.client.read_flow_runs(
            flow_run_filter=FlowRunFilter.model_validate(below)
        ):
            self._set(subflow, otherwise)
        tries = sum(
            int(tag.removeprefix(RETRY)) for tag in run.tags if re.fullmatch(rf"{RETRY}\d+", tag)
        )
        if (state.is_failed() or state.is_crashed()) and tries < self.timetable.retries:
            # As a run of its own, so that the failure stays in view.
            when = datetime.now(UTC) + timedelta(seconds=self.timetable.retry_delay)
            self.client.create_flow_run_from_deployment(
                self.deployment,
                parameters=run.parameters,
                state=states.Scheduled(scheduled_time=when),
                tags=[f"{RETRY}{tries + 1}"],
            )


@contextmanager
def _outage_borne() -> Iterator[None]:
    try:
        yield
    except ObjectNotFound:
        _say("Prefect no longer has this run, or its deployment.")
    except httpx.HTTPError as error:
        _say(f"The Prefect server does not answer: {_plain(error)} Trying again.")
        time.sleep(5 * POLL_SECONDS)


def _plain(error: httpx.HTTPError) -> str:
    """Without the address, which may hold a password."""
    return (
        f"HTTP {error.response.status_code}."
        if isinstance(error, httpx.HTTPStatusError)
        else f"{type(error).__name__}."
    )


@contextmanager
def _stopped_by_sigterm() -> Iterator[None]:
    with ExitStack() as undo:
        if threading.current_thread() is threading.main_thread():
            before = signal.signal(signal.SIGTERM, signal.default_int_handler)
            undo.callback(signal.signal, signal.SIGTERM, before)
        yield


def _say(message: str) -> None:
    print(f"{datetime.now():%Y-%m-%d %H:%M:%S} {message}", file=sys.stderr, flush=True)

"""Runs what is due of a deployment, one run at a time, each in a process of its own.

Prefect's own runner starts every run that was missed, does not retry one that is killed, and leaves
it running if the runner is killed itself.
"""

import os
import re
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any
from uuid import UUID

import httpx
from prefect import states
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas import FlowRun, State, StateType
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.responses import SetStateStatus
from prefect.client.schemas.sorting import FlowRunSort
from prefect.exceptions import ObjectNotFound
from prefect.settings import get_current_settings

from parejas import child
from parejas.flows.server import outage

POLL_SECONDS = 2
RETRY = "retry-"  # and its number, as a tag


@dataclass(frozen=True)
class Runs:
    client: SyncPrefectClient
    deployment: UUID
    retries: int
    retry_delay: float  # seconds
    time_limit: float  # hours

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
        say(f"Starting {run.name}.")
        settings = get_current_settings().to_environment_variables(exclude_unset=True)
        with child.running(
            run.name,
            "parejas.flows.executing",
            entrypoint,
            str(run.id),
            env={**os.environ, **settings, **environment},
            aloud=True,
        ) as process:
            status, deadline = None, time.monotonic() + 3600 * self.time_limit
            end: State[Any] | None = None
            try:
                while not end and (status := process.exit_status(POLL_SECONDS)) is None:
                    if time.monotonic() > deadline:
                        end = states.Crashed(message="It passed its time limit, and was stopped.")
                    with outage_borne():
                        self.latest_due()
                        if run.id in {own.id for own in self._in(StateType.CANCELLING)}:
                            end = states.Cancelled(message="It was cancelled.")
            except KeyboardInterrupt:
                with outage_borne():
                    self._set(run, states.Crashed(message="The schedule was stopped."))
                raise
        self._ended(run, end or states.Crashed(message=f"Its process ended with status {status}."))

    def _ended(self, run: FlowRun, otherwise: State[Any]) -> None:
        state = self.client.read_flow_run(run.id).state
        if not state or not state.is_final():
            self._set(run, state := otherwise)
        say(f"{run.name}: {state.name}. {state.message or ''}".strip())
        below = {"parent_flow_run_id": {"any_": [run.id]}, "state": {"type": {"any_": ["RUNNING"]}}}
        for subflow in self.client.read_flow_runs(
            flow_run_filter=FlowRunFilter.model_validate(below)
        ):
            self._set(subflow, otherwise)
        tries = sum(
            int(tag.removeprefix(RETRY)) for tag in run.tags if re.fullmatch(rf"{RETRY}\d+", tag)
        )
        if (state.is_failed() or state.is_crashed()) and tries < self.retries:
            # As a run of its own, so that the failure stays in view.
            when = datetime.now(UTC) + timedelta(seconds=self.retry_delay)
            self.client.create_flow_run_from_deployment(
                self.deployment,
                parameters=run.parameters,
                state=states.Scheduled(scheduled_time=when),
                tags=[f"{RETRY}{tries + 1}"],
            )


@contextmanager
def outage_borne() -> Iterator[None]:
    try:
        yield
    except ObjectNotFound:
        say("Prefect no longer has this run, or its deployment.")
    except httpx.HTTPError as error:
        say(f"{outage(error)} Trying again.")
        time.sleep(5 * POLL_SECONDS)


def say(message: str) -> None:
    print(f"{datetime.now():%Y-%m-%d %H:%M:%S} {message}", file=sys.stderr, flush=True)

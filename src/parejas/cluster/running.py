"""Runs calls on a Dask cluster whose workers may join, leave, die, or be unfit."""

import queue
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

import cloudpickle
from distributed import Client, Future, KilledWorker, get_worker

import parejas.cluster.tls  # noqa: F401
from parejas.errors import InputError, ParejasError
from parejas.version import build

POLL_SECONDS = 2
FETCH_SECONDS = 10
ASSUMED_WORKERS = 4  # A cluster that scales on demand may have no worker yet.


class Cluster:
    def __init__(
        self,
        connect: Callable[[], Client],
        threads: int | None = None,
        patience: float = 600,
        say: Callable[[str], None] = lambda _: None,
    ) -> None:
        """A call gets `threads`, or else its worker's. `patience` is for a cluster with none."""
        self._connect, self._threads, self._patience, self._say = connect, threads, patience, say
        self._problem: Callable[[], str] = str
        self._preparing: list[Future[Any]] = []

    @cached_property
    def client(self) -> Client:
        return self._connect()

    def slots(self) -> int:
        return len(self._workers()) or ASSUMED_WORKERS

    def prepare(self, call: Callable[[int], object]) -> None:
        """Have every worker start on `call`, such as loading the model, before it is needed."""
        self._preparing = self._everywhere("prepare", call)

    def admit_only(self, problem: Callable[[], str]) -> None:
        """Check every worker now, and any that joins later before its first task."""
        self._problem = problem
        for _ in self._results(self._everywhere("check", int)):
            pass

    def tidy(self, call: Callable[[], object]) -> None:
        """Try `call` on every worker. The run has been committed, so nothing here may fail it."""
        with suppress(Exception):
            self.client.run(call, on_error="ignore")

    def run[Result](
        self, name: str, calls: Sequence[Callable[[int], Result]]
    ) -> Iterator[tuple[int, Result | None]]:
        """Yield each call's position and result as it ends. The first failure is raised.

        A call that keeps killing its worker gives None.
        """
        prefix = f"{name}-{uuid.uuid4().hex}"
        futures = [self._submit(call, (prefix, n), priority=-n) for n, call in enumerate(calls)]
        return self._results(futures)

    def _everywhere(self, name: str, call: Callable[[int], object]) -> list[Future[Any]]:
        prefix = f"{name}-{uuid.uuid4().hex}"
        return [
            # A worker that leaves meanwhile must not hold things up.
            self._submit(call, (prefix, n), workers=[worker], allow_other_workers=True)
            for n, worker in enumerate(self._workers())
        ]

    def _submit(self, call: Callable[[int], object], key: object, **options: Any) -> Future[Any]:
        payload = cloudpickle.dumps(partial(_if_fit, self._problem, call, self._threads))
        self._require_scheduler()
        future: Future[Any] = self.client.submit(_entrance(), build(), payload, key=key, **options)
        return future

    def _results(self, futures: list[Future[Any]]) -> Iterator[tuple[int, Any]]:
        ended: queue.SimpleQueue[int] = queue.SimpleQueue()
        for position, future in enumerate(futures):
            future.add_done_callback(lambda _, position=position: ended.put(position))
        try:
            for _ in futures:
                position = self._patiently(partial(ended.get, timeout=POLL_SECONDS))
                yield position, self._patiently(partial(self._result, futures[position]))
        finally:
            for future in futures:  # The cluster may be the user's, and must drop what is left.
                future.release()

    def _patiently[Value](self, attempt: Callable[[], Value]) -> Value:
        """Repeat a wait for as long as the cluster has workers."""
        deserted, told = time.monotonic(), False
        while True:
            with suppress(queue.Empty):
                return attempt()
            if self._workers():
                deserted, told = time.monotonic(), False
            elif time.monotonic() - deserted > self._patience:
                raise ParejasError(
                    f"The cluster has had no worker for {self._patience:g} s. Start some, or raise "
                    "--worker-wait, and run again: finished work is kept."
                )
            elif not told:
                self._say("Waiting for a worker.")
                told = True

    def _result(self, future: Future[Any]) -> Any:
        try:
            problem, result = future.result(FETCH_SECONDS)
        except KilledWorker:
            return None
        except CancelledError:
            raise self._lost() from None
        except OSError as error:
            self._require_scheduler()
            if isinstance(error, TimeoutError) and future.status != "error":
                raise queue.Empty from None  # It died with its worker, and is being made again.
            raise
        if problem:
            raise InputError(problem)
        return result

    def _workers(self) -> list[str]:
        self._require_scheduler()
        try:
            return list(self.client.nthreads())
        except OSError, AttributeError:  # A client that loses its scheduler sets it to None.
            raise self._lost() from None

    def _require_scheduler(self) -> None:
        if self.client.status != "running":
            raise self._lost()

    def _lost(self) -> ParejasError:
        return ParejasError(
            "The Dask scheduler was lost, or cancelled our tasks. Run again once it is back: "
            "finished work is kept."
        )


def _entrance() -> Callable[[str, bytes], tuple[str, object]]:
    """A local function travels by value, so it also runs where parejas is missing or different."""

    def enter(wanted: str, payload: bytes) -> tuple[str, object]:
        import importlib
        import pickle

        worker = importlib.import_module("distributed").get_worker()
        try:
            own = f"parejas {importlib.import_module('parejas.version').build()}"
        except ImportError, AttributeError:
            own = "no parejas, or an older one"
        if own == f"parejas {wanted}":
            problem, result = pickle.loads(payload)()
        else:
            problem, result = f"has {own}, and the driver has {wanted}.", None
        where = f" at {worker.address}" if worker.name != worker.address else ""
        return problem and f"The worker {worker.name}{where} {problem}", result

    return enter


def _if_fit(
    problem: Callable[[], str], call: Callable[[int], object], threads: int | None
) -> tuple[str, object]:
    if found := problem():
        return found, None
    return "", call(threads or get_worker().state.nthreads)

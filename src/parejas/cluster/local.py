"""A Dask cluster on this machine, for the length of one run."""

import json
import os
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property

from dask.system import CPU_COUNT
from distributed import Client, KilledWorker, Security, as_completed
from distributed.system import MEMORY_LIMIT

from parejas import child
from parejas.errors import ParejasError

WORKER_MEMORY = 2 << 30
FURTHER_MODEL_MEMORY = 3 << 29
# The encoder is given its threads. Any other pool would add to them.
ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}


def worker_layout(wanted: int | None, models: int = 1) -> tuple[int, int]:
    """The number of workers, and of threads for each. Together they never pass the cores."""
    each = WORKER_MEMORY + FURTHER_MODEL_MEMORY * max(0, models - 1)
    affordable = (MEMORY_LIMIT - WORKER_MEMORY) // each
    workers = max(1, min(wanted or affordable, CPU_COUNT))
    return workers, CPU_COUNT // workers


class Cluster:
    def __init__(self, host: child.Child, cleanup: ExitStack) -> None:
        self._host, self._cleanup = host, cleanup

    @cached_property
    def client(self) -> Client:
        """Waits for the cluster, which until now has been starting in the background."""
        offer = json.loads(self._host.answer())
        security = Security(
            require_encryption=True,
            tls_ca_file=offer["certificate"],
            tls_client_cert=offer["certificate"],
            tls_client_key=offer["key"],
        )
        client = Client(offer["address"], security=security, set_as_default=False)
        self._cleanup.callback(client.close)
        return client

    def prepare(self, call: Callable[[], object]) -> None:
        """Have every worker start on `call`, such as loading the model, before it is needed."""
        for worker in self.client.nthreads():
            future = self.client.submit(_discard, call, workers=[worker], pure=False)
            self._cleanup.callback(future.release)

    def run[Result](
        self, name: str, calls: Sequence[Callable[[], Result]]
    ) -> Iterator[tuple[int, Result]]:
        """Yield each call's position and result as it ends. The first failure is raised."""
        prefix = f"{name}-{uuid.uuid4().hex}"
        futures = {
            self.client.submit(call, key=(prefix, position), priority=-position): position
            for position, call in enumerate(calls)
        }
        try:
            for future in as_completed(futures, loop=self.client.loop):
                yield futures[future], future.result()
        except KilledWorker:
            raise ParejasError(
                f"A {name} task killed its worker several times. If the machine is short of "
                "memory, run again with fewer --workers: finished work is kept."
            ) from None


def _discard(call: Callable[[], object]) -> None:
    call()


@contextmanager
def local_cluster(workers: int) -> Iterator[Cluster]:
    environment = os.environ | ONE_THREAD
    with (
        child.running(
            "Starting Dask", "parejas.cluster.serving", str(workers), env=environment
        ) as host,
        ExitStack() as cleanup,
    ):
        yield Cluster(host, cleanup)

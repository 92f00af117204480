"""A Dask cluster on this machine, for the length of one run."""

import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from dask.system import CPU_COUNT
from distributed import Client, Security
from distributed.system import MEMORY_LIMIT

from parejas import child
from parejas.cluster.running import Cluster
from parejas.cluster.serving import TOKENIZER_FOLDER
from parejas.similarity.cards import card_memories

WORKER_MEMORY = 2 << 30
FURTHER_MODEL_MEMORY = 3 << 29
CARD_MEMORY = 3 << 29  # on a GPU, for each worker and model
CUDA_MEMORY = 1 << 30  # more for a worker that has loaded PyTorch
# The encoder is given its threads. Any other pool would add to them.
ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}
# Dask gives its workers one seed, but that comes too late for those that are forked.
HASH_SEED = {"PYTHONHASHSEED": "6640"}


def worker_layout(wanted: int | None, models: int = 1) -> tuple[int, int]:
    """The number of workers, and of threads for each. Together they never pass the cores."""
    each = WORKER_MEMORY + FURTHER_MODEL_MEMORY * max(0, models - 1)
    affordable = (MEMORY_LIMIT - WORKER_MEMORY) // each
    if cards := card_memories():
        on_cards = sum(size // (CARD_MEMORY * max(1, models)) for size in cards)
        affordable = min(on_cards, (MEMORY_LIMIT - WORKER_MEMORY) // (each + CUDA_MEMORY))
    workers = max(1, min(wanted or affordable, CPU_COUNT))
    return workers, CPU_COUNT // workers


def _client(host: child.Child, cleanup: ExitStack) -> Client:
    """Waits for the cluster, which until now has been starting in the background."""
    offer = json.loads(host.answer())
    security = Security(
        require_encryption=True,
        tls_ca_file=offer["certificate"],
        tls_client_cert=offer["certificate"],
        tls_client_key=offer["key"],
    )
    client = Client(offer["address"], security=security, set_as_default=False)
    cleanup.callback(client.close, timeout=5)
    return client


@contextmanager
def local_cluster(workers: int, threads: int = 1, export: Path | None = None) -> Iterator[Cluster]:
    """The workers share the tokenizer in the folder `export`."""
    environment = os.environ | ONE_THREAD | HASH_SEED | {TOKENIZER_FOLDER: str(export or "")}
    with (
        child.running(
            "Starting Dask", "parejas.cluster.serving", str(workers), env=environment
        ) as host,
        ExitStack() as cleanup,
    ):
        yield Cluster(partial(_client, host, cleanup), threads)

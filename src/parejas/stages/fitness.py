"""Whether a worker can take part in a run: it reaches the storage, and runs the same models."""

import secrets
from collections.abc import Callable
from functools import lru_cache, partial

from parejas.errors import ParejasError
from parejas.similarity.scorer import Scorer
from parejas.store.storage import Storage

TOKEN = "work/token"


def fitness_check(storage: Storage | None, scorers: list[Scorer]) -> Callable[[], str]:
    """A call for a worker, which returns what is wrong with it, if anything."""
    token = secrets.token_hex(16)
    if storage:
        storage.write(TOKEN, token.encode())
    return partial(_problem, storage, token, scorers)


def _problem(storage: Storage | None, token: str, scorers: list[Scorer]) -> str:
    try:
        if storage:
            _require_storage(storage, token)
    except (ParejasError, OSError) as error:
        return f"cannot use the run's storage: {error}"
    try:
        for scorer in scorers:
            scorer.here()
    except ParejasError as error:
        return f"cannot run the run's model: {error}"
    return ""


@lru_cache(maxsize=8)
def _require_storage(storage: Storage, token: str) -> None:
    if storage.read(TOKEN) != token.encode():
        raise ParejasError(
            f"it does not see the driver's files in {storage}. Every machine needs the run under "
            "the same path on a shared disk, or in S3."
        )
    storage.write(probe := f"work/probes/{secrets.token_hex(8)}", b"")
    storage.delete([probe])

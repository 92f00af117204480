"""A cluster that the user runs: reached by its scheduler's address, or through their client."""

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import dask
from distributed import Client
from distributed.versions import VersionMismatchWarning

from parejas.cluster.running import Cluster
from parejas.errors import InputError, ParejasError

CERTIFICATES = "Set DASK_CONFIG to the client.yaml from parejas certificates."


@contextmanager
def remote_cluster(
    given: Client | str, patience: float, say: Callable[[str], None]
) -> Iterator[Cluster]:
    with ExitStack() as cleanup:
        client = cleanup.enter_context(_connected(given)) if isinstance(given, str) else given
        if client.asynchronous or client.status != "running":
            raise InputError("The Dask client must be connected, and not asynchronous.")
        _require_same_python(client)
        yield Cluster(lambda: client, patience=patience, say=say)


@contextmanager
def _connected(address: str) -> Iterator[Client]:
    if address.startswith("tls://") and not dask.config.get("distributed.comm.tls.client.cert"):
        raise InputError(f"{address} needs a certificate. {CERTIFICATES}")
    try:
        with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
            client = Client(address, set_as_default=False)
    except (ValueError, RuntimeError) as error:
        raise InputError(f"{address} is not a usable scheduler address: {error}") from None
    except OSError as error:
        raise ParejasError(
            f"The scheduler at {address} does not answer, or refuses us: {error} "
            f"If it uses TLS, its address starts with tls://. {CERTIFICATES}"
        ) from None
    try:
        yield client
    finally:
        client.close(timeout=5)


def _require_same_python(client: Client) -> None:
    """Another Python cannot even be sent the call that checks the rest."""
    versions: Any = client.get_versions()
    own = f"{sys.version_info.major}.{sys.version_info.minor}"
    members = {f"The worker {name}": facts for name, facts in versions["workers"].items()}
    for name, facts in ({"The scheduler": versions["scheduler"]} | members).items():
        if not (theirs := facts["host"]["python"]).startswith(f"{own}."):
            raise InputError(f"{name} has Python {theirs}, and the driver has {own}.")

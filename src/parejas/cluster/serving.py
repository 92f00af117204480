"""The process that holds a `LocalCluster`. `parejas.cluster.local` starts it.

In the user's own process, a cluster would change their environment variables, log to their
terminal, and run their script again in every worker.
"""

import gc
import json
import multiprocessing
import sys
from multiprocessing import forkserver, util
from pathlib import Path

from parejas import child
from parejas.loading import uncollected

PRELOADED = ["parejas.cluster.preloaded"]
TOKENIZER_FOLDER = "PAREJAS_PRELOADED_TOKENIZER"  # A fork server takes no arguments.
SETTINGS: dict[str, object] = {
    # Trimming the heap after every free makes NumPy fault its temporaries in again.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None,
    # These feed a dashboard that we do not serve, or move results that we do not keep.
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "1h",
    "distributed.scheduler.active-memory-manager.start": False,
    "distributed.scheduler.worker-saturation": 1.0,
    "distributed.scheduler.allowed-failures": 1,  # and then the task runs in isolation
    # A long call that holds the interpreter's lock is not a dead worker.
    "distributed.scheduler.worker-ttl": None,
    # The user's own configuration may have these, for clusters that are paid by the hour.
    "distributed.scheduler.idle-timeout": None,
    "distributed.worker.lifetime.duration": None,
}


def serve(workers: int) -> None:
    sockets = Path(util.get_temp_dir())
    with child.bound_to_parent(sockets) as scratch:
        # Python's default is a fork server wherever that is safe. It loads while Dask does here.
        if (method := multiprocessing.get_start_method()) == "forkserver":
            forkserver.set_forkserver_preload(PRELOADED)
            forkserver.ensure_running()
        sys.modules["pandas"] = None  # type: ignore[assignment]  # Dask would load it for nothing.
        with uncollected():
            import dask
            from distributed import LocalCluster, Security

            from parejas.cluster.certificates import SAFEGUARDS

            gc.freeze()
        dask.config.update(dask.config.config, {"distributed": SAFEGUARDS})
        dask.config.set(SETTINGS | {"distributed.worker.multiprocessing-method": method})
        dask.config.set(temporary_directory=str(scratch))
        # A scheduler runs code for whoever reaches it. Only the parent is given these keys.
        security = Security.temporary()
        cluster = LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            security=security,
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            memory_limit=0,  # Workers hold no results that Dask could spill.
            preload=PRELOADED,
        )
        keys = {"certificate": security.tls_client_cert, "key": security.tls_client_key}
        child.answer(json.dumps({"address": cluster.scheduler_address, **keys}))


if __name__ == "__main__":
    serve(int(sys.argv[1]))

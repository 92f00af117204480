"""The process that holds a private Prefect server. `parejas.flows.server` starts it.

Prefect's own temporary server takes requests from any user of the machine, shares one SQLite file
between runs, and outlives a parent that is killed.
"""

import gc
import os
import shutil
import socket
import sqlite3
import sys
from collections.abc import Sequence
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import uvicorn

from parejas import child
from parejas.cache import cache_folder
from parejas.store.atomic import whole

USUAL_PORTS = range(4200, 4300)


def serve(home: Path, listener: socket.socket, lasting: bool) -> None:
    # Migrating a new database takes seconds, so an empty one is kept.
    template = cache_folder("prefect") / f"{version('prefect')}.db"
    database = home / "prefect.db"
    if migrated := template.exists() and not lasting:
        shutil.copyfile(template, database)
    os.chdir(home)  # Prefect also reads settings from files in the current folder.
    os.environ |= {
        "PREFECT_HOME": str(home),
        "PREFECT_SERVER_DATABASE_MIGRATE_ON_START": str(not migrated),
        "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
        # Without a UI, nobody can see events or make automations.
        "PREFECT_SERVER_SERVICES_EVENT_PERSISTER_ENABLED": str(lasting),
        "PREFECT_SERVER_SERVICES_TRIGGERS_ENABLED": str(lasting),
        "PREFECT_SERVER_UI_ENABLED": str(lasting),
        "PREFECT_SERVER_UI_API_URL": "/api",
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(home / "ui"),
    }

    gc.disable()  # Loading makes no garbage, and looking for some takes a third of the time.
    from prefect.server.api.server import create_app  # It reads the settings as it loads.

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            gc.freeze()
            gc.enable()
            if self.started:
                if not migrated and not lasting:
                    _copy_database(database, template)
                child.answer(f"http://127.0.0.1:{listener.getsockname()[1]}/api")

    app = create_app(ephemeral=not lasting)
    Server(uvicorn.Config(app, log_level="error")).run([listener])
    raise SystemExit("The server stopped.")


def _copy_database(source: Path, target: Path) -> None:
    with whole(target) as partial, closing(sqlite3.connect(source)) as database:
        database.execute("VACUUM INTO ?", [str(partial)])


def _listen(ports: Sequence[int]) -> socket.socket:
    for port in ports:
        try:
            return socket.create_server(("127.0.0.1", port))
        except (OSError, OverflowError) as error:
            problem = f"The port {port} cannot be used: {error}. Give another --port."
    raise SystemExit(problem)


if __name__ == "__main__":
    with child.bound_to_parent() as scratch:
        if sys.argv[1:]:
            wanted = [int(sys.argv[2])] if sys.argv[2] else USUAL_PORTS
            serve(Path(sys.argv[1]), _listen(wanted), lasting=True)
        serve(scratch, _listen([0]), lasting=False)

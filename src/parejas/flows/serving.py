"""The process that holds a private Prefect server. `parejas.flows.server` starts it.

Prefect's own temporary server takes requests from any user of the machine, shares one SQLite file
between runs, and outlives a parent that is killed.
"""

import gc
import os
import shutil
import socket
import sqlite3
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import uvicorn

from parejas import child
from parejas.cache import cache_folder
from parejas.store.atomic import whole


def serve(scratch: Path) -> None:
    # Migrating a new database takes seconds, so an empty one is kept.
    template = cache_folder("prefect") / f"{version('prefect')}.db"
    database = scratch / "prefect.db"
    if migrated := template.exists():
        shutil.copyfile(template, database)
    os.chdir(scratch)  # Prefect also reads settings from files in the current folder.
    os.environ["PREFECT_HOME"] = str(scratch)
    os.environ["PREFECT_SERVER_DATABASE_MIGRATE_ON_START"] = str(not migrated)

    gc.disable()  # Loading makes no garbage, and looking for some takes a third of the time.
    from prefect.server.api.server import create_app  # It reads the settings as it loads.

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            gc.freeze()
            gc.enable()
            if self.started and sockets:
                if not migrated:
                    _copy_database(database, template)
                child.answer(f"http://127.0.0.1:{sockets[0].getsockname()[1]}/api")

    server = Server(uvicorn.Config(create_app(ephemeral=True, final=True), log_level="error"))
    server.run([socket.create_server(("127.0.0.1", 0))])
    raise SystemExit("The server stopped.")


def _copy_database(source: Path, target: Path) -> None:
    with whole(target) as partial, closing(sqlite3.connect(source)) as database:
        database.execute("VACUUM INTO ?", [str(partial)])


if __name__ == "__main__":
    with child.bound_to_parent() as folder:
        serve(folder)

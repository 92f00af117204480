"""Opens a run folder, commits to it, and derives `pairs/` from it."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import ValidationError

from parejas.errors import InputError
from parejas.store.atomic import require_folder, write_text
from parejas.store.manifest import FORMAT, Increment, Manifest

STATE = ".parejas"


class RunFolder:
    def __init__(self, path: Path, writing: bool = True) -> None:
        """Refuses a path that holds anything but a run. It writes nothing."""
        self.path = path
        self.state = path.absolute() / STATE
        self._manifest = self.state / "manifest.json"
        if writing:
            require_folder(path)
        if self._manifest.exists():
            self.manifest()
        elif not writing:
            raise InputError(f"{path} is not a parejas run. Give the --out folder of parejas mine.")
        elif path.exists() and any(entry.name != STATE for entry in path.iterdir()):
            raise InputError(
                f"{path} holds files and is not a parejas run, so nothing was written to it. "
                "Give --out a new or empty folder."
            )

    def manifest(self) -> Manifest:
        try:
            saved = json.loads(self._manifest.read_bytes())
            if saved["format"] > FORMAT:
                raise InputError(
                    f"{self.path} has format {saved['format']}, and this parejas reads up to "
                    f"{FORMAT}. Upgrade parejas."
                )
            return Manifest.model_validate(saved)
        except (ValueError, KeyError, TypeError, ValidationError) as error:
            raise InputError(f"{self._manifest} is damaged: {error}") from None

    @contextmanager
    def claimed(self) -> Iterator[Manifest]:
        """Keep other runs out. The system frees the lock of a run that dies."""
        lock = FileLock(self.state / "lock", blocking=False)
        try:
            self.state.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise InputError(
                f"Another run is writing to {self.path}. Wait for it to end."
            ) from None
        except OSError as error:
            raise InputError(f"Cannot write to {self.path}: {error.strerror}.") from None
        try:
            if not self._manifest.exists():
                self._save(Manifest(program="parejas", format=FORMAT, increments=[]))
            yield self.manifest()
        finally:
            lock.release()

    def commit(self, increment: Increment) -> None:
        manifest = self.manifest()
        manifest.increments.append(increment)
        self._save(manifest)

    def publish_pairs(self) -> None:
        """A new `pairs/` appears whole. One that exists gets back any part that it has lost."""
        pairs, staged = self.path / "pairs", self.state / "pairs"
        shutil.rmtree(staged, ignore_errors=True)
        staged.mkdir()
        for increment in self.manifest().increments:
            for part, name in enumerate(increment.files["pairs"]):
                public = f"part-{increment.number:05}-{part:05}.parquet"
                if not (pairs / public).exists():
                    shutil.copyfile(self.state / name, staged / public)
        if pairs.exists():
            for file in list(staged.iterdir()):
                file.rename(pairs / file.name)
            staged.rmdir()
        else:
            staged.rename(pairs)

    def _save(self, manifest: Manifest) -> None:
        write_text(self._manifest, manifest.model_dump_json(indent=1))

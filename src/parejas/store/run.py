"""Opens a run, commits to it, derives its outputs, and deletes what it no longer needs."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import PurePosixPath

from parejas.errors import InputError
from parejas.store.manifest import FORMAT, IRREPLACEABLE, Manifest
from parejas.store.shards import Shards, digest_of
from parejas.store.spares import read_either, spare_of, write_both
from parejas.store.storage import Busy, storage_at

STATE = ".parejas"
MANIFEST = "manifest.json"
PAIRS_FILE = "pairs/part-00000.parquet"
UNDER_WAY = "work/increment"  # holds the number of the increment that the work is for
_PERISHABLE = ("shards/", "spares/shards/", "work/", "partial/")
_STAGING = f"{STATE}/partial"


class RunFolder:
    def __init__(self, where: str | os.PathLike[str], create: bool = False) -> None:
        """Refuses a place that holds anything but a run. It writes nothing."""
        self.storage = storage_at(where)
        self.name = os.fspath(where)
        self.state = self.storage / STATE
        self.shards = Shards(self.state)
        self._require_lock: Callable[[], None] = lambda: None
        if create:
            self.storage.require_writable()
        if read_either(self.state, MANIFEST, self._parsed):
            return
        if not create:
            raise InputError(f"{self} is not a parejas run. Give the --out folder of parejas mine.")
        if not self.storage.is_empty(but_for=STATE):
            raise InputError(
                f"{self} holds files and is not a parejas run, so nothing was written to it. "
                "Give --out a new or empty folder."
            )

    def __str__(self) -> str:
        return self.name

    def manifest(self) -> Manifest:
        return read_either(self.state, MANIFEST, self._parsed) or Manifest()

    def finished(self) -> Manifest:
        if not (manifest := self.manifest()).increments:
            raise InputError(f"{self} is not finished. Run its parejas mine command again.")
        return manifest

    def _parsed(self, data: bytes) -> Manifest:
        saved = json.loads(data)
        if saved["format"] != FORMAT:
            cure = "Upgrade parejas" if saved["format"] > FORMAT else "Mine into a new folder"
            raise InputError(
                f"{self} has format {saved['format']}, and this parejas reads {FORMAT}. {cure}."
            )
        return Manifest.model_validate(saved)

    @contextmanager
    def claimed(self) -> Iterator[Manifest]:
        """Keep other writers out."""
        with ExitStack() as held:
            try:
                self._require_lock = held.enter_context(self.state.locked("lock", wait=False))
            except Busy:
                raise InputError(f"Another run is writing to {self}. Wait for it to end.") from None
            except PermissionError as error:
                raise InputError(f"Cannot write to {self}: {error.strerror or error}") from None
            manifest = self.manifest()
            write_both(self.state, MANIFEST, manifest.model_dump_json(indent=1).encode())
            yield manifest

    @contextmanager
    def reading(self) -> Iterator[Manifest]:
        """Keep the files of the last commit in place, even if a run commits again meanwhile."""
        with ExitStack() as held:
            try:
                held.enter_context(self.state.locked("reading", wait=True))
            except OSError:
                if os.access(str(self.state), os.W_OK):  # A read-only run is read as it is.
                    raise
            manifest = self.finished()
            if self.state.read(UNDER_WAY) is None:  # Forgotten text must not linger here either.
                self.state.keep_copies(_needed(manifest))
            yield manifest

    def begin(self, number: int) -> None:
        self.state.write(UNDER_WAY, str(number).encode())

    def commit(self, manifest: Manifest) -> None:
        self.state.settle(_needed(manifest) - _needed(self.manifest()))
        self._require_lock()
        write_both(self.state, MANIFEST, manifest.model_dump_json(indent=1).encode())
        self.state.settle([MANIFEST])

    def publish(self, manifest: Manifest, reports: Mapping[str, str]) -> None:
        """Bring the outputs up to the manifest, and touch none that is right already."""
        self._require_lock()
        [pairs] = manifest.files("pairs")
        published = None
        with suppress(FileNotFoundError), self.storage.open(PAIRS_FILE) as file:
            published = digest_of(file)
        if published != PurePosixPath(pairs).stem:
            self.shards.file(pairs)
            # One file takes its place in one step, on any storage. A folder of parts would not.
            self.storage.copy(f"{STATE}/{pairs}", PAIRS_FILE, _STAGING)
        for name, text in reports.items():
            if self.storage.read(name) != text.encode():
                self.storage.write(name, text.encode(), _STAGING)

    def has_leftovers(self, manifest: Manifest) -> bool:
        """Whether a run committed and then did not get to clean up."""
        return self.state.read(UNDER_WAY) == str(len(manifest.increments) - 1).encode()

    def clean(self, manifest: Manifest, wait: bool = False) -> int:
        """Delete what the manifest does not need, unless an export is reading. Returns bytes."""
        try:
            with self.state.locked("reading", wait):
                needed, listing = _needed(manifest), self.state.listing()
                dead = {n for n in listing if n.startswith(_PERISHABLE) and n not in needed}
                self._require_lock()
                self.state.delete(dead - {UNDER_WAY})
                self.state.delete([UNDER_WAY])
                self.state.keep_copies(needed)
                return sum(listing[name].size for name in dead)
        except Busy:
            return 0


def _needed(manifest: Manifest) -> set[str]:
    return {*manifest.files(), *map(spare_of, manifest.files(*IRREPLACEABLE))}

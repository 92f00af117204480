"""Second copies of the files that no stage could make again, and repairs from them."""

import shutil
from collections.abc import Callable, Iterable
from compression import zstd
from contextlib import suppress
from pathlib import Path

from parejas.errors import InputError
from parejas.store.manifest import IRREPLACEABLE, Manifest
from parejas.store.shards import Shards, digest_of
from parejas.store.storage import Storage

_UNREADABLE = (ValueError, KeyError, TypeError, EOFError, zstd.ZstdError)


def spare_of(name: str) -> str:
    return f"spares/{name}.zst" if name.startswith("shards/") else f"spares/{name}"


def packed(content: bytes) -> bytes:
    """Compressed with a checksum, so that damage shows when it is read."""
    return zstd.compress(content, options={zstd.CompressionParameter.checksum_flag: 1})


def write_both(storage: Storage, name: str, data: bytes) -> None:
    for copy in (name, spare_of(name)):
        if storage.read(copy) != data:
            storage.write(copy, data, "partial")


def read_either[Read](storage: Storage, name: str, parse: Callable[[bytes], Read]) -> Read | None:
    problem = None
    for data in map(storage.read, (name, spare_of(name))):
        try:
            if data is not None:
                return parse(data)
        except _UNREADABLE as error:
            problem = problem or error
    if problem:
        raise InputError(f"{storage}/{name} is damaged, and so is its spare: {problem}")
    return None


def keep_spare(shards: Shards, name: str) -> None:
    partial = shards.storage.scratch() / Path(spare_of(name)).name
    with shards.file(name).open("rb") as source, zstd.open(partial, "wb", level=1) as target:
        shutil.copyfileobj(source, target)
    shards.storage.take(partial, spare_of(name))
    shards.storage.drop_copies([spare_of(name)])


def renew_spares(shards: Shards, manifest: Manifest) -> int:
    """Make again each spare that would not restore its file. Returns how many."""

    def is_sound(name: str) -> bool:
        shards.storage.drop_copies([spare_of(name)])
        with (
            suppress(FileNotFoundError, *_UNREADABLE),
            zstd.open(shards.storage.local(spare_of(name))) as spare,
        ):
            return digest_of(spare) == Path(name).stem
        return False

    unsound = [name for name in manifest.files(*IRREPLACEABLE) if not is_sound(name)]
    for name in unsound:
        keep_spare(shards, name)
    return len(unsound)


def repair(shards: Shards, manifest: Manifest, suspects: Iterable[str]) -> tuple[int, set[str]]:
    """Check files. Returns how many were restored, and those that are lost, which it deletes."""
    damaged = {name for name in suspects if not shards.is_sound(name)}
    restored = damaged.intersection(manifest.files(*IRREPLACEABLE))
    for name in restored:

        def unpack(path: Path, spare: str = spare_of(name)) -> None:
            with zstd.open(shards.storage.local(spare)) as source, path.open("wb") as target:
                shutil.copyfileobj(source, target)

        with suppress(FileNotFoundError, *_UNREADABLE):
            shards.save(Path(name).parent.name, "arrow", unpack)
        if not shards.is_sound(name):
            raise InputError(
                f"{shards.storage}/{name} is damaged, and so is its spare. Restore one of them "
                "from a backup, or mine into a new folder. pairs/ has not been touched."
            )
    shards.storage.delete(damaged - restored)
    return len(restored), damaged - restored


def changed_since_commit(storage: Storage, manifest: Manifest) -> list[str]:
    """The committed files that are gone or were written to later. Others are checked when read."""
    listing = storage.listing()
    committed = listing["manifest.json"].modified
    return [n for n in manifest.files() if n not in listing or listing[n].modified > committed]

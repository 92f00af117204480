"""Child processes that cannot outlive their parent, even one that is killed."""

import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from parejas.errors import ParejasError

ANSWER = "parejas:"  # Marks the child's answer among whatever its libraries print.
GRACE_SECONDS = 3


class Child:
    def __init__(self, what: str, process: subprocess.Popen[str], log: IO[str]) -> None:
        self._what, self._process, self._log = what, process, log

    def exit_status(self, timeout: float = 0) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(timeout)
        return None

    def answer(self) -> str:
        """Wait for the line that the child gives to `answer`."""
        for line in self._process.stdout or ():
            if line.startswith(ANSWER):
                return line.removeprefix(ANSWER).rstrip("\n")
        self._log.seek(0)
        raise ParejasError(f"{self._what} failed:\n{self._log.read()[-2000:]}")


@contextmanager
def running(
    what: str,
    module: str,
    *arguments: str,
    env: Mapping[str, str] | None = None,
    aloud: bool = False,
) -> Iterator[Child]:
    """Run one of our modules until the block ends. It must work inside `bound_to_parent`."""
    with (
        tempfile.TemporaryFile("w+", errors="replace") as log,
        subprocess.Popen(
            # -P keeps files in the user's current folder from shadowing the modules that we import.
            [sys.executable, "-P", "-m", module, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if aloud else log,
            env=env,
            text=True,
            errors="replace",
            start_new_session=True,  # Ctrl-C reaches the parent alone, which stops things in order.
        ) as process,
    ):
        try:
            yield Child(what, process, log)
        finally:
            # This closes the child's input, and waits for all who share its output to end.
            with suppress(subprocess.TimeoutExpired):
                process.communicate(timeout=GRACE_SECONDS)
            process.kill()


def answer(line: str) -> None:
    print(f"\n{ANSWER}{line}", flush=True)


@contextmanager
def bound_to_parent(*leftovers: Path) -> Iterator[Path]:
    """Exit when standard input closes, which the system does however the parent ends.

    Gives a private folder that is deleted at that point, as are the folders in `leftovers`.
    """
    scratch = Path(tempfile.mkdtemp(prefix="parejas-"))

    def tidy() -> None:
        for folder in (scratch, *leftovers):
            shutil.rmtree(folder, ignore_errors=True)

    def wait() -> None:
        os.read(sys.stdin.fileno(), 1)
        try:
            # No wait for them to end: Dask would start a new worker meanwhile.
            for process in multiprocessing.active_children():
                process.kill()
            tidy()
        finally:
            os._exit(0)

    watcher = threading.Thread(target=wait, daemon=True)
    watcher.start()
    try:
        yield scratch
    except BaseException:
        tidy()
        raise
    watcher.join()

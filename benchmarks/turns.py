"""Times a command and its peers in turns, so that a machine's drifting speed slows them alike."""

import itertools
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

import numpy as np
import psutil

from benchmarks.clock import timed

TURN = 3  # seconds

Piece = Callable[[], Sequence[float]]  # It does a part of each peer's work, and gives the seconds.


@contextmanager
def _paused(process: psutil.Popen) -> Iterator[None]:
    family = [process, *process.children(recursive=True)]
    for member in family:
        with suppress(psutil.NoSuchProcess):
            member.suspend()
    try:
        yield
    finally:
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.resume()


def _ends_in_its_turn(process: psutil.Popen) -> bool:
    with suppress(psutil.TimeoutExpired):
        return process.wait(TURN) is not None
    return False


def in_turns(command: Sequence[object], pieces: Sequence[Piece]) -> tuple[float, list[float]]:
    """The seconds that the command ran for, and those of each peer for all the pieces once."""
    times: list[list[Sequence[float]]] = [[] for _ in pieces]
    ours = 0.0
    with tempfile.TemporaryFile("w+") as log:
        process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=log)
        for own, piece in itertools.cycle(zip(times, pieces, strict=True)):
            seconds, ended = timed(lambda: _ends_in_its_turn(process))
            ours += seconds
            if ended:
                break
            with _paused(process):
                own.append(piece())
        if process.returncode:
            log.seek(0)
            sys.exit(log.read())
    each = (np.mean(own or [piece()], axis=0) for own, piece in zip(times, pieces, strict=True))
    return ours, np.sum(list(each), axis=0).tolist()

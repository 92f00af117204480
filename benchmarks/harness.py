"""Runs the `parejas` command as a user does, and measures it."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
import pyarrow.parquet as pq
from xopen import xopen

from parejas.store import tables
from parejas.store.run import STATE, RunFolder
from parejas.store.shards import Shards
from parejas.store.storage import Folder

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("PAREJAS_DATA", ROOT.parent / "shared" / "data"))
SPAIN = DATA / "news" / "spain-2023.jsonl.gz"
NEWS = sorted(DATA.glob("news/*.jsonl.gz"))
WIKIPEDIA = DATA / "wikipedia" / "articles.jsonl.gz"
PAREJAS = Path(sys.executable).with_name("parejas")


@dataclass(frozen=True)
class Run:
    folder: Path
    seconds: float
    peak_bytes: int  # of the largest process
    driver_bytes: int

    @property
    def report(self) -> dict[str, Any]:
        return json.loads((self.folder / "report.json").read_bytes())

    @property
    def pairs(self) -> list[dict[str, Any]]:
        return pq.read_table(self.folder / "pairs").to_pylist()

    def sentences(self) -> list[str]:
        manifest = (run := RunFolder(self.folder)).manifest()
        ids = run.shards.joined(manifest.files("places"), tables.SEEN)["id"]
        return run.shards.look_up(manifest.segments("sentences"), ids, ["text"])["text"].tolist()


def some_wikipedia(folder: Path) -> Path:
    """The first third of the articles, which keeps a benchmark short."""
    with xopen(WIKIPEDIA, "rb") as file:
        lines = file.readlines()
    (folder / "wikipedia.jsonl").write_bytes(b"".join(lines[: len(lines) // 3]))
    return folder / "wikipedia.jsonl"


@dataclass
class Peaks:
    driver: int = 0
    largest: int = 0  # of the processes below it


@contextmanager
def peak_memory(pid: int) -> Iterator[Peaks]:
    peaks, ended = Peaks(), threading.Event()

    def watch() -> None:
        while not ended.wait(0.25):
            with suppress(psutil.Error):
                parent = psutil.Process(pid)
                peaks.driver = max(peaks.driver, parent.memory_info().rss)
                for member in parent.children(recursive=True):
                    peaks.largest = max(peaks.largest, member.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield peaks
    finally:
        ended.set()


def measure(*command: object) -> tuple[float, int, int]:
    """A command's seconds, and the peak memory in bytes of its largest process and of its first."""
    start = time.perf_counter()
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=log)
        with peak_memory(process.pid) as peaks:
            if process.wait():
                log.seek(0)
                sys.exit(log.read())
    return time.perf_counter() - start, max(peaks.largest, peaks.driver), peaks.driver


def mine_into(folder: Path, *arguments: object) -> Run:
    return Run(folder, *measure(PAREJAS, "mine", *arguments, "--out", folder))


@contextmanager
def mined(*arguments: object) -> Iterator[Run]:
    with tempfile.TemporaryDirectory() as folder:
        yield mine_into(Path(folder), *arguments)


@contextmanager
def mined_with(
    table: tables.Table, *arguments: object
) -> Iterator[tuple[Run, set[tuple[int, int]]]]:
    """A run, and the sentence ids of the pairs in one of its working tables."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, STATE)).mkdir()
        # While a reader holds this lock, a run keeps its working files.
        with (state := Folder(path)).locked("reading", wait=True):
            run = mine_into(Path(folder), *arguments)
        files = [name for name in state.listing() if name.startswith(f"shards/{table.name}/")]
        pairs = Shards(state).joined(files, table)
        yield run, set(zip(pairs["first"].tolist(), pairs["second"].tolist(), strict=True))


def scores_of(file: Path) -> list[float]:
    answer = subprocess.run([PAREJAS, "score", file], capture_output=True, text=True, check=True)
    return [float(line.split("\t")[0]) for line in answer.stdout.splitlines()]


def write_pairs(path: Path, pairs: Iterable[tuple[str, str]]) -> Path:
    path.write_text("".join(f"{a}\t{b}\n" for a, b in pairs), "utf-8")
    return path


def show(what: str, figure: str) -> None:
    print(f"{what:<66}{figure}", flush=True)

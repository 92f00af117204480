"""Seeded faults in every stage: does the same command then give the clean run's pairs?

python -m benchmarks.faults [TRIALS]
"""

import itertools
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import psutil
import pyarrow.parquet as pq

import parejas
from benchmarks import corpus
from benchmarks.harness import PAREJAS, show
from parejas.report.figures import Report
from tests import parts
from tests.support import alive, read_until, wait_until

ARTICLES = 170  # about 5,000 sentences
STAGES = [
    *("start Prefect and Dask", "read", "split", "drop duplicates", "sketch", "index"),
    *("find neighbours", "gate", "score", "review", "select", "write", "compact", "report"),
]
FAULTS = ["SIGKILL", "Ctrl-C", "a killed worker", "a lost scheduler", "a full disk", "damage"]
PUBLISHING = "publishing"  # from the report to the end


def run(*arguments: object, **options: Any) -> subprocess.CompletedProcess[str]:
    command = [PAREJAS, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=900, **options)


def rows(folder: Path) -> list[dict[str, Any]]:
    return pq.read_table(folder).to_pylist()


@dataclass
class Scene:
    """A run's first increment, and its second."""

    folder: Path
    files: list[Path]

    def prepare(self, mine: Callable[[list[Path], Path], Report]) -> None:
        self.pairs, self.seconds = [], []
        for count in (1, 2):
            self.seconds.append(mine(self.files[:count], self.folder / "clean").seconds)
            self.pairs.append(rows(self.folder / "clean/pairs"))
            shutil.copytree(self.folder / "clean", self.folder / f"after{count}")
        assert self.pairs[0] and self.pairs[0] != self.pairs[1]


@contextmanager
def _stopped_at(command: list[Any], stage: str, delay: float, env: Any) -> Iterator[Any]:
    """Gives the process frozen, so that a short stage cannot end before the fault is ready."""
    before = ["load the model", *STAGES][[*STAGES, PUBLISHING].index(stage)]
    with subprocess.Popen(
        list(map(str, command)),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        env=env,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as driver:
        try:
            read_until(driver, before)
            time.sleep(delay)
            driver.send_signal(signal.SIGSTOP)
            yield driver
        finally:
            driver.kill()


def damage(run: Path, chance: random.Random) -> None:
    files = sorted(f for f in (run / ".parejas").rglob("*") if f.is_file() and f.stat().st_size)
    for file in chance.sample(
        files := [f for f in files if "spares" not in f.parts], min(3, len(files))
    ):
        data = bytearray(file.read_bytes())
        spot = chance.randrange(len(data))
        data[spot] ^= 0xFF
        file.write_bytes(chance.choice([data, data[:spot]]))


def mining_trial(scene: Scene, fault: str, stage: str, increment: int, seed: int) -> str:
    """Returns what the faulty run said last. Raises unless the next one gives the clean pairs."""
    chance, environment = random.Random(seed), None
    with ExitStack() as stack:
        place = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        disk = stack.enter_context(parts.small_disk(place / "d", 60)) if "disk" in fault else place
        out, where = disk / "run", []
        if increment:
            shutil.copytree(scene.folder / "after1", out)
        if "scheduler" in fault:
            places = stack.enter_context(parts.hosts(3))
            dask = stack.enter_context(parts.dask_cluster(place, places))
            nannies = [dask.add_worker(f"w{n}", n) for n in (1, 2)]
            where, environment = ["--scheduler", dask.address], dask.environment
        command = ["mine", *scene.files[: increment + 1], "--out", out]
        delay = chance.uniform(0, 0.7) * scene.seconds[increment].get(stage, 0.05)

        with _stopped_at([PAREJAS, *command, *where], stage, delay, environment) as driver:
            below = psutil.Process(driver.pid).children(recursive=True)
            second = run(*command) if (out / ".parejas/manifest.json").exists() else None
            assert not second or "Another run is writing" in second.stderr, second
            causes: dict[str, Callable[[], object]] = {
                "SIGKILL": driver.kill,
                "damage": driver.kill,
                "Ctrl-C": lambda: driver.send_signal(signal.SIGINT),
                "a killed worker": lambda: chance.choice(
                    wait_until(lambda: parts.workers_of(driver.pid))
                ).kill(),
                "a lost scheduler": lambda: parts.kill(dask.scheduler),
                "a full disk": lambda: parts.fill(disk),
            }
            causes[fault]()
            driver.send_signal(signal.SIGCONT)
            said = driver.communicate(timeout=600)[1]
        assert "Traceback" not in said, said
        assert driver.returncode == 0 or fault != "a killed worker", said
        wait_until(lambda: not alive(below), seconds=30)
        whole = [scene.pairs[increment], scene.pairs[0] if increment else None]
        assert (rows(out / "pairs") if (out / "pairs").exists() else None) in whole

        if fault == "damage":
            damage(out, chance)
        (disk / "ballast").unlink(missing_ok=True)
        if "scheduler" in fault:
            for nanny in nannies:
                parts.kill(nanny)
            dask.start_scheduler()
            nannies = [dask.add_worker(f"again{n}", n) for n in (1, 2)]
        where = where or ["--workers", chance.choice([1, 2, 2])]
        again = run(*command, *where, env=environment)
        assert again.returncode == 0, again.stderr
        assert rows(out / "pairs") == scene.pairs[increment]
        return f"status {driver.returncode}"


def export_trial(scene: Scene, fault: str) -> str:
    with ExitStack() as stack:
        place = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        disk = stack.enter_context(parts.small_disk(place / "d", 1)) if "disk" in fault else place
        copies = [shutil.copytree(scene.folder / "after2", place / name) for name in "ab"]
        options = ["--since", 0, "--splits", "--format", "jsonl", "--overwrite"]
        assert run("export", copies[0], "--out", place / "clean", *options).returncode == 0
        command = ["export", copies[1], "--out", disk / "out", *options]
        if "disk" in fault:
            parts.fill(disk)
        with subprocess.Popen(
            [PAREJAS, *map(str, command)],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as export:
            while "disk" not in fault and export.poll() is None and not (disk / "out").exists():
                pass
            if "disk" not in fault:
                export.send_signal(signal.SIGKILL if fault == "SIGKILL" else signal.SIGINT)
        expected = {file.name: file.read_bytes() for file in (place / "clean").iterdir()}
        assert all(file.read_bytes() == expected[file.name] for file in disk.glob("out/[!.]*"))
        (disk / "ballast").unlink(missing_ok=True)
        assert run(*command).returncode == 0
        assert {file.name: file.read_bytes() for file in disk.glob("out/[!.]*")} == expected
        return f"status {export.returncode}"


def poison_trial(scene: Scene) -> str:
    with tempfile.TemporaryDirectory() as folder:
        out = shutil.copytree(scene.folder / "after1", Path(folder, "run"))
        killer = corpus.write(Path(folder, "killer.jsonl"), [{"id": "k1", "text": parts.POISON}])
        environment = os.environ | parts.poisoned(Path(folder))
        done = run("mine", *scene.files, killer, "--out", out, env=environment)
        assert done.returncode == 0, done.stderr
        assert "killer, record k1" in done.stderr
        assert rows(out / "pairs") == scene.pairs[1]
        return "named"


def main() -> None:
    count, chance = int(sys.argv[1]) if sys.argv[1:] else 30, random.Random(0)
    busiest = [record for record in corpus.real_news() if record["date"] == "2023-11-02"]
    articles = chance.sample(busiest, ARTICLES)
    with tempfile.TemporaryDirectory() as folder:
        halves = articles[: ARTICLES * 3 // 5], articles[ARTICLES * 3 // 5 :]
        scene = Scene(
            Path(folder),
            [corpus.write(Path(folder, f"{n}.jsonl"), own) for n, own in enumerate(halves)],
        )
        scene.prepare(partial(parejas.mine, progress=False))
        show("Pairs of the clean run", " and then ".join(str(len(own)) for own in scene.pairs))
        trials: list[tuple[str, Callable[[], str]]] = [
            *(
                (f"{f}, in the export", partial(export_trial, scene, f))
                for f in ("SIGKILL", "Ctrl-C", "a full disk")
            ),
            ("A document that kills its worker", partial(poison_trial, scene)),
        ]
        stages = itertools.cycle(chance.sample([*STAGES, PUBLISHING], len(STAGES) + 1))
        for seed in range(count - len(trials)):
            fault, stage = FAULTS[(seed + seed // 15) % len(FAULTS)], next(stages)
            increment = chance.choice([0, 1, 1])
            trial = partial(mining_trial, scene, fault, stage, increment, seed)
            trials.append((f"{fault}, in {stage} of increment {increment}", trial))
        passed = 0
        for name, trial in trials:
            try:
                show(name, f"the same pairs ({trial()})")
                passed += 1
            except Exception:
                show(name, f"FAILED\n{traceback.format_exc()}")
        show("Trials that gave the clean run's pairs", f"{passed} of {len(trials)}")


if __name__ == "__main__":
    main()

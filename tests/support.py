"""Paths and small tools that tests in several folders share."""

import json
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pyarrow.parquet as pq

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "examples" / "noticias.jsonl"
CONFLICTS = ROOT / "tests" / "cases" / "conflicts.jsonl"
DATA = ROOT.parent / "shared" / "data"
PAREJAS = str(Path(sys.executable).with_name("parejas"))

# Model-written paraphrases.
FIRE = (
    "Los bomberos controlaron el incendio del almacén durante la noche.",
    "El incendio del almacén fue controlado por los bomberos durante la noche.",
)
TRAIN = (
    "El tren llegó a la estación con veinte minutos de retraso.",
    "El tren llegó veinte minutos tarde a la estación.",
)
PRICES = (
    "El precio de la vivienda subió un cinco por ciento el año pasado.",
    "El año pasado, el precio de la vivienda aumentó un cinco por ciento.",
)


def command(*arguments, **options):
    return subprocess.run(
        [PAREJAS, *map(str, arguments)], capture_output=True, text=True, timeout=600, **options
    )


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(r, ensure_ascii=False) + "\n" for r in records), "utf-8")
    return path


def pairs_in(run):
    return pq.read_table(run / "pairs").to_pylist()


def texts_in(run):
    return {frozenset((pair["sentence1"], pair["sentence2"])) for pair in pairs_in(run)}


def cases(name):
    return [
        json.loads(line) for line in (ROOT / "tests/cases" / name).read_text("utf-8").splitlines()
    ]


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def alive(processes):
    def running(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return list(filter(running, processes))

"""A second `make demo`, against a Prefect flow that does nothing.

python -m benchmarks.startup
"""

import os
import statistics
import subprocess
import sys
import tempfile
from functools import partial

from benchmarks.clock import timed
from benchmarks.harness import PAREJAS, ROOT, show

EMPTY_FLOW = "from prefect import flow\n@flow\ndef empty(): pass\nempty()"
ROUNDS = 3


def main() -> None:
    times: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"PREFECT_HOME": folder}
        run = partial(subprocess.run, cwd=ROOT, env=environment, capture_output=True, check=True)
        for number in range(ROUNDS + 1):
            for name, command in {
                "make demo": ["make", "demo", f"OUT={folder}/run{number}"],
                "An empty Prefect flow": [sys.executable, "-c", EMPTY_FLOW],
                "parejas --help": [PAREJAS, "--help"],
            }.items():
                times.setdefault(name, []).append(timed(partial(run, command))[0])
    # The first round fills the caches.
    medians = {name: statistics.median(seconds[1:]) for name, seconds in times.items()}
    for name, seconds in medians.items():
        show(name, f"{seconds:.2f} s")
    show("Ratio", f"{medians['make demo'] / medians['An empty Prefect flow']:.2f}")


if __name__ == "__main__":
    main()

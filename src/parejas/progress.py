"""Times the stages of a run, and shows them on standard error."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console


class Progress:
    def __init__(self, show: bool) -> None:
        self.seconds: dict[str, float] = {}
        self._console = Console(stderr=True, quiet=not show, force_jupyter=False)
        self._bar = bars.Progress(
            bars.TextColumn("{task.description:<24}"),
            bars.BarColumn(),
            bars.MofNCompleteColumn(),
            bars.TimeElapsedColumn(),
            console=self._console,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
            disable=not (show and self._console.is_interactive),
        )
        self._since = time.perf_counter()
        self.watcher: Callable[[float], None] = lambda share: None

    def say(self, message: str) -> None:
        self._console.print(message, markup=False, emoji=False, highlight=False, soft_wrap=True)

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        """The time between two stages goes to the second, so that they add up to the whole."""
        self._task = self._bar.add_task(name, total=None)
        self._expected = self._done = 0
        try:
            with self._bar:
                yield
        finally:
            self._bar.remove_task(self._task)
        now = time.perf_counter()
        self.say(f"{name:<24}{now - self._since:7.1f} s")
        self.seconds[name] = round(self.seconds.get(name, 0) + now - self._since, 2)
        self._since = now

    def expect(self, tasks: int) -> None:
        self._expected += tasks
        self._bar.update(self._task, total=self._expected)

    def advance(self) -> None:
        self._bar.advance(self._task)
        self._done += 1
        self.watcher(self._done / self._expected)

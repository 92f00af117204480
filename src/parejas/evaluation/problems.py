"""Collects the bad rows of a user's files, so that one message names them all."""

from collections.abc import Callable
from dataclasses import dataclass, field

from parejas.errors import InputError

SHOWN = 20


@dataclass
class Problems:
    skip: bool | None = None  # None, for a command that has no --skip-bad
    count: int = 0
    shown: list[str] = field(default_factory=list)
    places: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return self.count

    def add(self, where: str, cause: str) -> None:
        self.count += 1
        if len(self.shown) < SHOWN:
            self.shown.append(f"{where}: {cause}.")
            self.places.append(where)

    def extend(self, count: int, shown: list[str]) -> None:
        self.count, self.shown = self.count + count, (self.shown + shown)[:SHOWN]

    def lines(self) -> list[str]:
        more = self.count - len(self.shown)
        return self.shown + ([f"And {more:,} more."] if more else [])

    def settle(self, say: Callable[[str], None] = lambda _: None) -> None:
        """Refuse the input, or else say what is left out."""
        if self.count and not self.skip:
            advice = [] if self.skip is None else ["Correct the file, or add --skip-bad."]
            raise InputError("\n".join(self.lines() + advice))
        for line in self.lines():
            say(f"Left out: {line}")

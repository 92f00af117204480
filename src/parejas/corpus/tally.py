"""What became of a corpus's records, and whether enough of it was read."""

from collections import Counter

from pydantic import BaseModel, Field

from parejas.corpus.formats.records import Broken
from parejas.errors import InputError

EXAMPLES = 10
# A corpus that loses more than this is in the wrong form, not merely damaged.
MAX_LOST_SHARE = 0.2
FEW_BROKEN = 20  # So many are borne in a small corpus too, up to half of it.
EMPTY = "empty text"


class Tally(BaseModel):
    records: int = 0
    dropped: Counter[str] = Field(default_factory=Counter)  # by reason, the broken ones too
    broken: int = 0
    unread_bytes: int = 0
    unread_dates: int = 0
    first_broken: str = ""
    problems: list[str] = []  # the first few, each with its file and line

    def show(self, problem: str) -> None:
        if len(self.problems) < EXAMPLES:
            self.problems.append(problem)

    def count_broken(self, file: object, record: Broken) -> None:
        place = ", ".join(filter(None, [str(file), record.where]))
        cause = f"{record.reason} ({record.detail})" if record.detail else record.reason
        self.dropped[record.reason] += 1
        self.broken += 1
        self.unread_bytes += record.unread
        self.first_broken = self.first_broken or f"{place}: {cause}"
        if record.unread or "damaged" in record.reason:  # Small faults must not hide a large one.
            del self.problems[EXAMPLES - 1 :]
        self.show(f"{place}: skipped, {cause}")

    def add(self, other: Tally) -> None:
        self.records += other.records
        self.dropped += other.dropped
        self.broken += other.broken
        self.unread_bytes += other.unread_bytes
        self.unread_dates += other.unread_dates
        self.first_broken = self.first_broken or other.first_broken
        self.problems = (self.problems + other.problems)[: 2 * EXAMPLES]

    def require_few_broken(self, share: float, few: float = FEW_BROKEN) -> None:
        if self.broken > max(few, share * self.records):
            raise InputError(
                f"{self.first_broken}. {self.broken:,} of {self.records:,} records are broken, "
                "which is too many to skip."
            )

    def require_read(self, name: str, size: int) -> None:
        """Judge a whole corpus of `size` bytes. A record that was filtered has been read."""
        if self.records == self.broken + self.dropped[EMPTY]:
            raise InputError(
                f"{self.first_broken}. There is no usable record."
                if self.broken
                else f"{name} is empty: it has no document with text."
            )
        self.require_few_broken(MAX_LOST_SHARE, min(FEW_BROKEN, self.records / 2))
        if self.unread_bytes > MAX_LOST_SHARE * size:
            raise InputError(
                f"{self.first_broken}. About {min(1, self.unread_bytes / size):.0%} of {name} "
                "cannot be read, which is too much to skip."
            )

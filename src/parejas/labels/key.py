"""A batch's key: which item stands behind each token, and which were shown the other way round.

A platform gets only the tokens, so nothing there marks a control or gives away a score.
"""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from parejas.errors import InputError
from parejas.ids import content_id
from parejas.labels.items import Item
from parejas.labels.schemes import SCHEMES, Scheme

FILE = "key.json"
TOKEN = re.compile(r"pj[0-9a-f]{16}")  # With letters first, no spreadsheet takes it for a number.


@dataclass(frozen=True, slots=True)
class Entry:
    token: str
    swapped: bool
    item: Item

    @classmethod
    def of(cls, item: Item, seed: int) -> Entry:
        lot = content_id(seed, item.id, item.text1, item.text2)
        return cls(f"pj{lot}", int(content_id("side", lot), 16) % 2 == 1, item)


class Key(BaseModel):
    format: Literal[1] = 1
    task: Literal["similarity", "entailment"]
    votes: int
    per_page: int
    entries: list[Entry]

    @property
    def scheme(self) -> Scheme:
        return SCHEMES[self.task]


def read_key(batch: Path) -> Key:
    file = batch / FILE if batch.is_dir() else batch
    if not file.is_file():
        raise InputError(f"{batch} has no {FILE}. Give the --out folder of parejas labels export.")
    try:
        return Key.model_validate_json(file.read_bytes())
    except ValidationError as error:
        raise InputError(
            f"{file} is damaged, or comes from a later parejas: {error.errors()[0]['msg']}."
        ) from None

"""The words of a sentence, as the scorer and the sketch both see them."""

import json
import re
import unicodedata
from collections.abc import Callable
from functools import cache
from pathlib import Path

WEIGHTS = Path(__file__).with_name("weights")
IDF_FILE = WEIGHTS / "idf.json"
NAMES_FILE = WEIGHTS / "names.txt"
WORD = re.compile(r"\d+(?:[.,]\d+)+|\w+")
WEEKDAYS = ("lunes", "martes", "miercoles", "jueves", "viernes", "sabado", "domingo")
MONTHS = (
    *("enero", "febrero", "marzo", "abril", "mayo", "junio"),
    *("julio", "agosto", "septiembre", "octubre", "noviembre", "diciembre"),
)
_ACCENT = re.compile("(?<!n)\u0303|[\u0300-\u0302\u0304-\u036f]")
REMEMBERED = 200_000


class _Answers[Answer](dict[str, Answer]):
    def __init__(self, function: Callable[[str], Answer]) -> None:
        self._function = function

    def __missing__(self, word: str) -> Answer:
        if len(self) >= REMEMBERED:
            self.clear()
        answer = self[word] = self._function(word)
        return answer


def remembered[Answer](function: Callable[[str], Answer]) -> Callable[[str], Answer]:
    """A cache for a function of one word. `lru_cache` relinks its entries on every hit."""
    return _Answers(function).__getitem__


@remembered
def fold(word: str) -> str:
    """Lower case without accents, but with ñ, so that "Qué" is "que" and "año" is not "ano"."""
    bare = _ACCENT.sub("", unicodedata.normalize("NFD", word.lower()))
    return unicodedata.normalize("NFC", bare)


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def folded_words(sentence: str) -> list[str]:
    return list(map(fold, WORD.findall(sentence)))


class Idf(dict[str, float]):
    """The inverse document frequency of folded words in news sentences."""

    def __init__(self, words: dict[str, float], unseen: float) -> None:
        super().__init__(words)
        self.unseen = unseen

    def __missing__(self, word: str) -> float:
        return self.unseen


@cache
def shipped_idf() -> Idf:
    return Idf(**json.loads(IDF_FILE.read_bytes()))


@cache
def shipped_names() -> frozenset[str]:
    """The folded words that news nearly always writes with a capital."""
    return frozenset(NAMES_FILE.read_text("utf-8").split())

"""A sentence's words, with the little syntax that conflicts need."""

from functools import lru_cache
from typing import NamedTuple

from parejas.similarity.words import WORD, fold, shipped_idf, shipped_names, word_set

DETERMINERS = word_set(
    "el la los las un una unos unas su sus mi mis tu tus este esta estos estas ese esa esos esas "
    "nuestro nuestra nuestros nuestras varios varias"
)
PREPOSITIONS = word_set(
    "a al ante bajo con contra de del desde durante en entre hacia hasta para por sin sobre tras"
)
COORDINATORS = word_set("y e o u ni")
CLITICS = word_set("se le les lo me te nos os")
FUNCTION_WORDS = DETERMINERS | PREPOSITIONS | COORDINATORS | CLITICS | word_set("que como no mas")
_PAUSES = frozenset(',;:.!?¿¡()"“”«»—–')
_OPENINGS = frozenset(':.!?¿¡"“«')


class Token(NamedTuple):
    text: str
    word: str  # folded
    after_pause: bool  # it starts the sentence, or follows punctuation
    capital: bool  # and not merely because it starts a sentence
    before: str  # the folded words on each side, or "" at an end
    after: str


@lru_cache(maxsize=4096)
def tokens(sentence: str) -> list[Token]:
    """One for each word that the encoder's alignment has a row for."""
    texts, gaps = WORD.findall(sentence), WORD.split(sentence)
    words = ["", *map(fold, texts), ""]
    found = []
    for i, text in enumerate(texts):
        word, capital = words[i + 1], text[0].isupper()
        if capital and (i == 0 or not _OPENINGS.isdisjoint(gaps[i])):
            capital = word in shipped_names() or word not in shipped_idf()
        pause = i == 0 or not _PAUSES.isdisjoint(gaps[i])
        found.append(Token(text, word, pause, capital, words[i], words[i + 2]))
    return found

"""Tells whether a sentence is in Spanish."""

import re

import pycld2

from parejas.similarity.familiarity import FOREIGN
from parejas.similarity.words import fold, shipped_idf, word_set

COMMON_IDF = 9.0  # A word in one of every 8,000 sentences of Spanish news, or more.
_FOREIGN = FOREIGN | word_set(
    "unha non da coa pola nas ás máis tamén xa foron moi onde cando seu súa cun nun dun "
    "l d qu hi ho seva què molt també perquè"
)
_FOREIGN_SPELLING = re.compile("[àèòçãõâêôîû]")
_LOWER_CASE_WORD = re.compile(r"\b[^\W\dA-ZÁÉÍÓÚÜÑ_][^\W\d_]*")


def is_spanish(sentence: str) -> bool:
    if _language(sentence) == "es":
        return True
    # Names and titles belong to no language, and the detector is unsure of a short sentence.
    words = _LOWER_CASE_WORD.findall(sentence[:1].lower() + sentence[1:])
    if len(words) < 3:
        words = _LOWER_CASE_WORD.findall(sentence.lower())
    language = _language(" ".join(words))
    idf = shipped_idf()
    common = sum(idf[fold(word)] <= COMMON_IDF for word in words) / max(1, len(words))
    if language == "es":
        return True
    if _FOREIGN_SPELLING.search(" ".join(words)) or not _FOREIGN.isdisjoint(words):
        return common >= 0.9 and language == "un"
    # The detector often takes Spanish for Galician, which has shown none of its own words here.
    return common >= (0.5 if language in ("un", "gl") else 0.75)


def _language(text: str) -> str:
    try:
        code: str = pycld2.detect(text, isPlainText=True)[2][0][1]
    except pycld2.error:  # It refuses control characters.
        return "un"
    return code

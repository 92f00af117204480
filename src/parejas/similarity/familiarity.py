"""How much a text is like the Spanish sentences that the scorer knows, from 0 to 1."""

from parejas.similarity.words import WORD, fold, shipped_idf, word_set

COMMON_IDF = 8.0  # A word in one of every 3,000 sentences of news, or more.
# Close languages share most of our common words, and differ in these.
FOREIGN = word_set(
    "the of and is are was to in with that for on it "
    "não uma um do das em os as é foi vai ao com na pelo pela "
    "els amb però és per dels als aquest aquesta més i "
    "et est une du des dans pour sur il di che è della der die und ist"
)


def familiarity(sentence: str) -> float:
    words = WORD.findall(sentence)
    letters = [word for word in words if not word[0].isdigit()]
    # Names belong to no language, unless there is little else.
    plain = [word for word in letters if not word[0].isupper()]
    plain = plain if len(plain) >= len(letters) / 4 else letters
    idf = shipped_idf()
    common = sum(idf[fold(word)] <= COMMON_IDF for word in plain if len(word) > 1 or word in "ayo")
    return float(
        _ramp(common / max(1, len(plain)), 0.3, 0.55)  # another language
        * (1 - _ramp(sum(word in FOREIGN for word in plain) / max(1, len(plain)), 0.03, 0.13))
        * _ramp(len(letters), 1, 5)  # a fragment
        * _ramp(len(letters) / max(1, len(words)), 0.35, 0.7)  # a table of numbers
    )


def _ramp(value: float, low: float, high: float) -> float:
    return min(1, max(0, (value - low) / (high - low)))

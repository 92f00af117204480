"""The labels of a pair of phrases, and the parts of speech that tags fall into."""

import re
from functools import lru_cache

from parejas.corpus.formats.fields import column_name

RELATIONS = (
    *("equivalent", "forward", "reverse", "alternative"),
    *("opposite", "other-related", "unrelated", "na"),
)
PARTS_OF_SPEECH = ("noun", "verb", "adjective/adverb", "other")

# As Pavlick et al. 2015 name them, where a "hyponym" pair has the hyponym first, and PPDB 2.0.
_OTHER_NAMES = {
    "equivalent": ("synonym", "equivalence"),
    "forward": ("hyponym", "forwardentailment"),
    "reverse": ("hypernym", "reverseentailment"),
    "alternative": ("alternation",),
    "opposite": ("antonym",),
    "unrelated": ("independent",),
}
_BY_NAME = {
    column_name(name): relation
    for relation in RELATIONS
    for name in (relation, *_OTHER_NAMES.get(relation, ()))
}
_TAGS = {
    "noun": re.compile(r"NN\w{0,2}|N[PX]?|NML|NOUN|PROPN"),
    "verb": re.compile(r"VB\w?|VP?|VERB"),
    "adjective/adverb": re.compile(r"(JJ|RB)[RS]?|AD[JV]P?|ADJECTIVE(/ADVERB)?|ADVERB"),
}


def relation_named(name: str) -> str | None:
    return _BY_NAME.get(column_name(name))


def flipped(relation: str) -> str:
    """The label of the same phrases in the other order."""
    return {"forward": "reverse", "reverse": "forward"}.get(relation, relation)


FLIPPED = [RELATIONS.index(flipped(relation)) for relation in RELATIONS]


@lru_cache(maxsize=10_000)
def part_of_speech(tags: str) -> str:
    """Of a PPDB category, or of a sequence of Penn tags, by its first noun or verb.

    A category with a slash, such as NP/NN, is an unfinished phrase, and so is "other".
    """
    sequence = [tag.strip("[]") for tag in tags.upper().split()]
    parts = [name for tag in sequence for name, own in _TAGS.items() if own.fullmatch(tag)]
    heads = [name for name in parts if name != "adjective/adverb"]
    return (heads or parts or ["other"])[0]

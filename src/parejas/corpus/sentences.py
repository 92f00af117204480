"""The sentences of a document that are worth mining."""

import re
from collections import Counter
from collections.abc import Iterator

from parejas.corpus.cleaning import CAPITAL, HOLE, LOWER, POINTER, paragraphs_of
from parejas.corpus.language import is_spanish
from parejas.corpus.splitting import split_sentences

MIN_WORDS = 3
MAX_CHARACTERS = 2000
MAX_CAPTION = 350
FRAGMENT = "a heading or a fragment"

_AGENCY = r"(?:EFE|AFP|AP|REUTERS|Reuters|EUROPA PRESS|Europa Press|EP|GETTY|Getty|GTRES|Gtres)"
_CAPTION = re.compile(
    rf"""
    (?:^|[(.|/]\ ?)(?:Foto(?:grafía)?s?|FOTOS?|Imagen|IMAGEN|Créditos?|Pie\ de\ foto)
        (?:\ de\ archivo)?\ ?[:|/]
    | (?<![{LOWER}]\ )\b{_AGENCY}\ ?/\ ?[{CAPITAL}][^.]{{0,50}}\.?$
    | [|/]\ ?{_AGENCY}(?:\ Images)?\)?\.?$
    | ^(?:Foto|Imagen|Fotografía)\ de\ archivo
    """.replace("EUROPA PRESS", r"EUROPA\ PRESS").replace("Europa Press", r"Europa\ Press"),
    re.VERBOSE,
)
# "1914: Name Surname, a poet (f. 1990)." Wikipedia has these for every year and every day.
_BIRTH_OR_DEATH = re.compile(
    rf"(?:\d{{1,4}}(?: a\. C\.)?|\d\d? de \w+): "
    rf"[{CAPITAL}][^ ,]*(?: (?:[{CAPITAL}][^ ,]*|del?|y)){{1,6}},"
    r"|.{0,300}\([nfm]\. \d[^()]*\)\.?$"
)
_WIKI_NOTICE = re.compile(
    r"Wik\w+ (?:Commons )?(?:alberga|tiene (?:def|noti|un art))|.{0,200} en la página de discusión"
)
# The engine skips quickly to the next alternative only if each starts with a plain character.
_MARKS = re.compile(r"\{|\}|\||↑|<|>|=|\\|\ufffd|\[\[|\]\]|://|\.com/|\[email|ISBN")
_CAPTION_HINT = re.compile(r"/|\||Foto|FOTO|Imagen|IMAGEN|Crédito|Pie de")
_ENDING = re.compile(r"[.!?…][\"'”’»)]{0,3}$")
_LETTERS = re.compile(r"[^\W\d_]{2,}")


def sentences_of(
    text: str, dropped: Counter[str], removed: Counter[str], filtered: bool = True
) -> Iterator[str]:
    """Count the others in `dropped`, and what cleaning took out of the text in `removed`."""
    paragraphs = [(p, list(split_sentences(p))) for p in paragraphs_of(text, removed)]
    # Where a corpus has no final stops or no capitals, their absence says nothing.
    stops = any(_ENDING.search(s[-4:]) for _, sentences in paragraphs for s in sentences)
    capitals = any(s[0].isupper() for _, sentences in paragraphs for s in sentences)
    for paragraph, sentences in paragraphs:
        caption = len(paragraph) <= MAX_CAPTION and _is_caption(paragraph)
        for sentence in sentences:
            if HOLE in sentence:
                dropped["a hole, where a formula or template stood"] += 1
            elif not filtered:
                yield sentence
            elif reason := "a caption" if caption else _fault(sentence, stops, capitals):
                dropped[reason] += 1
            else:
                yield sentence


def _is_caption(text: str) -> bool:
    return bool(_CAPTION_HINT.search(text) and _CAPTION.search(text))


def _fault(sentence: str, stops: bool, capitals: bool) -> str | None:
    if len(sentence) > MAX_CHARACTERS:
        return f"more than {MAX_CHARACTERS:,} characters"
    spaces = sentence.count(" ")
    if spaces + 1 < MIN_WORDS:
        return f"fewer than {MIN_WORDS} words"
    if _MARKS.search(sentence):
        return "code, a formula, an address or a reference"
    if (stops and not _ENDING.search(sentence[-4:])) or sentence[0] in ",.;:)]":
        return FRAGMENT
    if capitals and sentence[0].islower() and sentence.partition(" ")[0].islower():
        return FRAGMENT
    if POINTER.match(sentence):
        return "a pointer to another article"
    if (sentence[0].isdigit() or ")" in sentence[-2:]) and _BIRTH_OR_DEATH.match(sentence):
        return "an entry in a list of births or deaths"
    if (sentence[0] == "W" or "discusión" in sentence) and _WIKI_NOTICE.match(sentence):
        return "a wiki's notice"
    if _is_caption(sentence):
        return "a caption"
    if spaces < 12 and len(_LETTERS.findall(sentence)) < 2:
        return FRAGMENT
    return None if is_spanish(sentence) else "not Spanish"

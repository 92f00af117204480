"""Repairs a document's text, and takes out what is not part of its sentences."""

import html
import re
import unicodedata
from collections import Counter

lazy from ftfy import fix_encoding

HOLE = "\ufffc"  # stands for words that could not be rendered
CAPITAL = "A-ZÁÉÍÓÚÜÑÀÈÒÇ"
LOWER = "a-záéíóúüñ"
POINTER = re.compile(
    r"\W{0,3}((le[ae]r?|ve[ar]?|mir[aá]|leé) (también|más|además)|(también )?[tl]e (puede|podría) "
    r"interesar|[tl]e (interesa|recomendamos)( leer)?|más información|relacionad[ao]s?"
    r"|noticias? relacionadas?) ?[:|]",
    re.IGNORECASE,
)

_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]{0,20}m|[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u2060\ufeff\ud800-\udfff]"
)
_MOJIBAKE = re.compile("[ÃÂ][\x80-\xbf\u0152-\u2122]|â[€\x80]")
_ENTITY = re.compile(r"&(?:amp;)?(#?\w{1,10};)")
_SCRIPT_TAG = re.compile(r"<(script|style)\b(?:[^<]|<(?!/?\1))*+</\1>", re.IGNORECASE)
_TAG = re.compile(
    r"</?(?:(p|br|div|li|ul|ol|h\d|blockquote|tr|td|figure|figcaption)"
    r"|a|b|i|u|em|strong|span|img|font|small)(?:\s[^<>]{0,1000})?/?>",
    re.IGNORECASE,
)
_CITATION = re.compile(
    r"\[(?:\d{1,3}(?: ?[,–-] ?\d{1,3}){0,5}|(?:[Nn]ota|[Nn]b?\.?|lower-alpha) ?\d{1,3}|editar"
    r"|cita requerida|aclaración requerida|¿[^\[\]]{1,20}\?|[a-z](?=\]\u200b))\]"
)
_CODE_START = re.compile(
    r"""
    \$\(|\(function\b|\(adsbygoogle|\{\{|@media\b
    | (?<![^\s.!?;])(?:
        function\ ?\w*\( | (?:var|let|const)\ \w+\ ?= | (?:window|document|googletag|jQuery)[.(]\w
        | [A-Za-z_]\w{2,60}\((?=(?:['"][^()]{0,300})?\);) | [.\#][a-z][\w-]{1,60}\ ?\{
    )
    """,
    re.VERBOSE,
)
_CODE_STEP = re.compile(r"[^{};\n]{0,400}+[{};]\)*;?")
_STRING = re.compile(r"'[^']*'|\"[^\"]*\"")
_PROSE = re.compile(rf"(?: [{LOWER}]+,?){{4}} ")
_BYLINE = re.compile(r"\s*Por:? [^\n\[]{3,60}\[email\sprotected\][^\n]{0,30}?\d\d? ?[ap]m\b")
_NAME = rf"[{CAPITAL}][\w'’]*(?:\.[{CAPITAL}]+)*"
_PLACE = rf"{_NAME}(?:(?:[,/]| del?| las?| los| y|\.(?= UU))? ?(?<=[\x20/,]){_NAME}){{0,6}}"
_WHEN = r"(?:, \d\d?(?: (?:de )?\w{3,10}\.?(?: (?:de )?\d{4})?)?)?"
_AGENCY = (
    r"\((?:EFE|AP|AFP|ANSA|DPA|dpa|REUTERS|Reuters|EUROPA PRESS|Europa Press|CNN[^()]{0,12})\)"
)
_DATELINE = re.compile(
    rf"""
    (?: (?:{_PLACE.replace(" ", "[ ]")}){_WHEN.replace(" ", "[ ]")}\.?(?:\ \([^()]{{2,25}}\)){{0,2}}
        (?: \ ?[.,]\ ?[-–—]+ | (?<=\))\ ?[-–—]+ | (?<=[{CAPITAL}]{{4}})\ ?[-–—]+(?=\ )
          | (?<=[{CAPITAL}]{{4}})\.(?=\ )(?<![{LOWER}]\ [{CAPITAL}]{{4}}\.) )
      | (?=\()
    )
    \ ?(?:{_AGENCY.replace(" ", "[ ]")}\ ?[.\-–—]*\ ?)?(?=[¿¡"“«]?[{CAPITAL}0-9])
    """,
    re.VERBOSE,
)
_SPACE_BEFORE_MARK = re.compile(r" (?=[.,;](?: |$))")
_SURE_DATELINE = re.compile(rf"[{CAPITAL}]{{3}}|.*(?:[.,] ?[-–—]|{_AGENCY})")
# A line break inside a sentence: before a small letter, or after a word that cannot end one.
WRAPPED = re.compile(
    rf"""\n(?<=[{LOWER},]\n)(?<=[^\n]{{40}}\n)
    (?: (?=[{LOWER}])
      | (?: (?<=\ [ay]\n) | (?<=\ (?:de|el|la|en|al|un|su)\n)
          | (?<=\ (?:del|los|las|con|por|que|una)\n) ) (?=\w) )""",
    re.VERBOSE,
)


def normalise(text: str) -> str:
    """One spelling of a text: composed accents, single spaces, no invisible characters."""
    if not text.isprintable():  # as it is with any white space but the plain one
        text = " ".join(_INVISIBLE.sub("", text).split())
    text = unicodedata.normalize("NFC", text)
    return " ".join(text.split()) if "  " in text else text.strip()


def paragraphs_of(text: str, removed: Counter[str]) -> list[str]:
    """The normalised paragraphs. Each test with `in` spares most documents a slower search."""

    def remove(pattern: re.Pattern[str], what: str, text: str, instead: str = "") -> str:
        text, count = pattern.subn(instead, text)
        removed.update({what: count} if count else {})
        return text

    if ("Ã" in text or "Â" in text or "â" in text) and _MOJIBAKE.search(text):
        text = "\n".join(map(fix_encoding, text.split("\n")))
        removed["wrong encodings"] += 1
    text = text.replace("_x000D_", "").replace("\r\n", "\n")  # Excel's spelling of a return
    if "<" in text:
        text = remove(_SCRIPT_TAG, "scripts", text, "\n")
        text = _TAG.sub(lambda tag: "\n" if tag[1] else "", text)
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), text)
    if "[" in text:
        text = remove(_CITATION, "citation marks", text)
        if byline := _BYLINE.match(text):
            text = text[byline.end() :]
            removed["bylines"] += 1
    if ");" in text or "}" in text:
        text = _without_code(text, removed)

    paragraphs = list(filter(None, map(normalise, WRAPPED.sub(" ", text).splitlines())))
    for number, paragraph in enumerate(paragraphs):
        if (
            number < 4
            and (dateline := _DATELINE.match(paragraph, 0, 150))
            and _SURE_DATELINE.match(dateline[0])
        ):
            paragraph = paragraph[dateline.end() :]
            removed["datelines"] += 1
        paragraphs[number] = _SPACE_BEFORE_MARK.sub("", paragraph)
    return paragraphs


def _without_code(text: str, removed: Counter[str]) -> str:
    """Code runs from a sure start through each "{", "}" or ";" that no prose comes before."""
    kept, start, position = [], 0, 0
    while code := _CODE_START.search(text, position):
        end = code.start()
        while (step := _CODE_STEP.match(text, end)) and not _PROSE.search(_STRING.sub("", step[0])):
            end = step.end()
        position = max(end, code.end())
        if end > code.start():
            before = text[start : code.start()]
            # Code in the middle of a sentence may have stood for some of its words.
            inside = before.rstrip(" ")[-1:].isalpha() and text[end : end + 2].strip()[:1].islower()
            kept += [before, HOLE if inside else "\n"]
            start = end
            removed["scripts"] += 1
    return "".join(kept) + text[start:]

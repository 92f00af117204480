"""From wikitext to the prose of an article, in one pass over its brackets.

A parser that builds the whole tree costs more than the rest of a run, and most of what it builds
is infoboxes and references.
"""

import re

from parejas.corpus.cleaning import HOLE
from parejas.corpus.wiki.templates import BLOCK, expand

MAX_DEPTH = 100  # as in MediaWiki
_SILENT_TAGS = ("ref", "references", "gallery", "timeline", "imagemap", "includeonly", "table")
_HOLE_TAGS = ("math", "chem", "ce", "code", "source", "syntaxhighlight", "pre", "score", "hiero")
_OPAQUE = re.compile(
    rf"<!--|<({'|'.join(_SILENT_TAGS + _HOLE_TAGS)}|nowiki|graph|mapframe|poem)\b[^<>]*>",
    re.IGNORECASE,
)
_FLAT_LINK = re.compile(r"\[\[(?:[^\[\]{}|:\n]*+\|)?([^\[\]{}|:\n]++)\]\]")
_BRACKET = re.compile(r"(\{\{|\}\}|\[\[|\]\](?!\])|\n[ :]*\{\||\n *\|\}(?!\}))")
_OPENER = {"}}": "{{", "]]": "[[", "|}": "{|"}
_MEDIA = re.compile(
    r"\s*(archivo|imagen|file|image|media|categor[ií]a|category)\s*:", re.IGNORECASE
)
_OTHER_WIKI = re.compile(r"([a-z]{2,3}(-[a-z]+)*|simple):[^|]*$")
_WEB_LINK = re.compile(r"\[(?:https?:|ftp:)?//[^\s\[\]]+ *([^\[\]\n]*)\]")
_POWER = re.compile(r"<(su[pb])>([^<]{0,40})</\1>", re.IGNORECASE)
_TAG = re.compile(r"</?([a-zA-Z]+)\b[^<>\n]*>")
_BLOCK_TAGS = {"br", "p", "div", "center", "blockquote", "li", "hr", "ul", "ol", "dl", "dd", "dt"}
_EMPHASIS = re.compile(r"''+|__[A-ZÁÉÍÓÚ_]+__")
_NOT_PROSE = re.compile(
    r"(referencias?|enlaces? externos?|v[eé]ase tambi[eé]n|bibliograf[ií]a|notas?|fuentes$|citas$"
    r"|lecturas? (adicional|recomendad|complementari))",
    re.IGNORECASE,
)
_SMALL = {
    "sup": str.maketrans("0123456789-+−oa", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺⁻ºª"),
    "sub": str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"),
}
# Brackets whose content is lost, or was only a note. The sentence is whole without them.
_LOST_ASIDE = re.compile(rf" ?\((?:[^()\n{HOLE}]{{0,200}}{HOLE}[^()\n]{{0,200}}|[\s,;]*)\)")
_EMPTY_ASIDE = re.compile(r"\([\s,;]*\)")
_BLOCK_BEFORE = re.compile(rf"^(?:{HOLE} *)+(?=[A-ZÁÉÍÓÚ][a-záéíóúñ ]|$)")


def render(wikitext: str, title: str | None = None) -> str:
    """A paragraph on each line, with `HOLE` wherever words are missing."""
    text = _without_opaque(wikitext.replace(HOLE, ""))
    text = _unnested("\n" + _FLAT_LINK.sub(r"\1", text), title)
    text = _WEB_LINK.sub(r"\1", text)
    text = _POWER.sub(_raised, text)
    text = _TAG.sub(lambda tag: BLOCK if tag[1].lower() in _BLOCK_TAGS else "", text)
    return "\n".join(map(_without_lost_asides, _paragraphs(_EMPHASIS.sub("", text))))


def _without_lost_asides(paragraph: str) -> str:
    suspect = HOLE in paragraph or _EMPTY_ASIDE.search(paragraph)  # This test is far quicker.
    return _LOST_ASIDE.sub("", paragraph) if suspect else paragraph


def _without_opaque(text: str) -> str:
    """Take out comments, and the tags whose content is not wikitext."""
    kept, start = [], 0
    unclosed: set[str] = set()  # A second search for these would make the time quadratic.
    while tag := _OPAQUE.search(text, start):
        kept.append(text[start : tag.start()])
        name, start = (tag[1] or "").lower(), tag.end()
        if tag[0].endswith("/>"):
            continue
        closer = re.compile(rf"</{name}\s*>" if name else "-->", re.IGNORECASE)
        if name in unclosed or not (end := closer.search(text, start)):
            unclosed.add(name)
            kept.append(HOLE)
            continue
        if name == "nowiki":
            kept.append(
                re.sub(r"[\[\]{}<>|']", lambda c: f"&#{ord(c[0])};", text[start : end.start()])
            )
        elif name and name not in _SILENT_TAGS:
            kept.append(HOLE)
        start = end.end()
    return "".join(kept) + text[start:]


def _unnested(text: str, title: str | None) -> str:
    first, *rest = _BRACKET.split(text)
    openers, levels = [""], [[first]]
    for bracket, following in zip(rest[::2], rest[1::2], strict=True):
        bracket = bracket[-2:]
        if bracket not in _OPENER:
            openers.append(bracket)
            levels.append([])
            if len(levels) > MAX_DEPTH:
                raise ValueError(f"wikitext nested more than {MAX_DEPTH} deep")
        elif (opener := _OPENER[bracket]) not in openers:
            levels[-1].append(BLOCK if bracket == "|}" else HOLE)
        else:
            depth = len(openers) - 1 - openers[::-1].index(opener)
            inside = HOLE.join("".join(level) for level in levels[depth:])
            del openers[depth:], levels[depth:]
            levels[-1].append(
                expand(inside, title)
                if opener == "{{"
                else _link(inside)
                if opener == "[["
                else BLOCK
            )
        levels[-1].append(following)
    return HOLE.join("".join(level) for level in levels)


def _link(inside: str) -> str:
    if _MEDIA.match(inside) or _OTHER_WIKI.match(inside):
        return ""
    target, _, label = inside.partition("|")
    return label or target.lstrip(":")


def _raised(tag: re.Match[str]) -> str:
    small = tag[2].translate(_SMALL[tag[1].lower()])
    return small if tag[2] == "er" or not any(map(str.isascii, small)) else HOLE


def _paragraphs(text: str) -> list[str]:
    """Without headings, the rows of tables, and the sections that list sources and links."""
    paragraphs: list[list[str]] = [[]]
    skipped_level = 0
    for line in text.split("\n"):
        line = line.strip()
        if line.startswith("="):
            level = len(line) - len(line.lstrip("="))
            if not skipped_level or level <= skipped_level:
                skipped_level = level if _NOT_PROSE.match(line.strip("= ")) else 0
            line = ""
        # A notice or an infobox before a sentence is not one of its words.
        if line.startswith(HOLE) and _finished(paragraphs[-1]):
            line = _BLOCK_BEFORE.sub("", line)
        if skipped_level or not line or line[0] in "|!" or line.startswith("----"):
            paragraphs.append([])
        elif line[0] in "*#:;":
            paragraphs += [[line.lstrip("*#:; ")], []]
        else:
            paragraphs[-1].append(line)  # A single line break is a space.
    return [" ".join(lines) for lines in paragraphs if lines]


def _finished(lines: list[str]) -> bool:
    return not lines or lines[-1].endswith((".", "!", "?", "»", ":"))

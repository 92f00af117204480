"""What the Spanish Wikipedia's templates put in a sentence.

One that is not known here leaves a hole, so its sentence is dropped and not left wrong.
"""

import re
from collections.abc import Callable

from parejas.corpus.cleaning import HOLE
from parejas.similarity.words import MONTHS, word_set

Arguments = dict[str, str]  # by name, or by position from "1"
BLOCK = "\n\n"

# Notes, references and icons, which a sentence is whole without.
_SILENT = re.compile(
    r"cita (requerida|web|libro|noticia|publicaci|episodio|v[ií]deo|enciclopedia|harvard|dle|tesis)"
    r"|cite |harvnp|harvsp|harvnb|sfn|efn|refn|ref\b|nota\b|rp$|r$|cr$|ref de ficha|sin referencias"
    r"|añadir referencias|demostrar|fact$|citation needed|enlace roto|wayback|aclarar|aclaración"
    r"|cu[aá]ndo$|qui[eé]n$|cu[aá]l$|d[oó]nde$|por qui[eé]n|verificar credibilidad|fuente cuest"
    r"|bandera2?$|flagicon|ancla|anchor|clear|-$|#tag:ref|página requerida|ordenar:|defaultsort"
)
_FIRST = word_set(
    "nowrap nobr small pequeño grande big versalita versalitas sc smallcaps cursiva negrita em "
    "abreviatura abbr sic formatnum nts unicode ipa afi polytonic politónico tecla code "
    "nihongo ill enlace subrayado texto mvar"
)
_CONSTANT = {
    **dict.fromkeys(["esd", "nbsp", "espacio", "thinsp", "espacio duro"], " "),
    **{"!": "|", "=": "=", "'": "'", "ndash": "–", "mdash": "—", "·": " · ", "grado": "°"},
}
_LANGUAGES = dict(
    pair.split(":")
    for pair in word_set(
        "de:alemán ar:árabe bg:búlgaro ca:catalán cs:checo zh:chino ko:coreano da:danés es:español "
        "eu:euskera fi:finés fr:francés gl:gallego el:griego grc:griego he:hebreo hi:hindi "
        "hu:húngaro en:inglés it:italiano ja:japonés la:latín lt:lituano nl:neerlandés no:noruego "
        "fa:persa pl:polaco pt:portugués qu:quechua ro:rumano ru:ruso sv:sueco tr:turco "
        "uk:ucraniano"
    )
)
_UNITS = {"km2": "km²", "m2": "m²", "m3": "m³", "km3": "km³", "C": "°C", "F": "°F"}


def _century(given: Arguments) -> str:
    era = {"a": " a. C.", "d": " d. C."}.get(given.get("2", "").lower(), "")
    word = {"s": "siglo ", "S": "Siglo "}.get(given.get("3", ""), "")
    return word + given["1"].upper() + era


def _quantity(given: Arguments) -> str:
    if "e" in given:  # a power of ten
        return HOLE
    units = [given[n] + given.get(str(int(n) + 1), "") for n in ("2", "4") if given.get(n)]
    return " ".join([given["1"], *units[:1]]) if len(units) < 2 else HOLE


def _converted(given: Arguments) -> str:
    if re.match(r"\d", given.get("3", "")) and given.get("4") and not given["4"].isdigit():
        return HOLE  # a range
    return f"{given['1']} {_UNITS.get(given['2'], given['2'])}"


def _date(given: Arguments) -> str:
    month = given.get("2", "")
    month = MONTHS[int(month) - 1] if month.isdecimal() else month
    return " de ".join(filter(None, [given.get("1", "").lstrip("0"), month, given.get("3")]))


def _quotation(given: Arguments) -> str:
    return BLOCK + (given.get("1") or given.get("cita", "")) + BLOCK


_RULES: dict[str, Callable[[Arguments], str]] = {
    "siglo": _century,
    **dict.fromkeys(["unidad", "ud"], _quantity),
    **dict.fromkeys(["convertir", "convert"], _converted),
    **dict.fromkeys(["fecha", "fecha de inicio"], _date),
    **dict.fromkeys(["cita", "quote"], _quotation),
    **dict.fromkeys(["lang", "idioma", "color", "transl"], lambda given: given["2"]),
    **dict.fromkeys(["frac", "fracción"], lambda g: HOLE if "3" in g else f"{g['1']}/{g['2']}"),
    "ac": lambda given: f"{given.get('1', '')} a. C.".lstrip(),
    "dc": lambda given: f"{given.get('1', '')} d. C.".lstrip(),
    "msnm": lambda given: f"{given.get('1', '')} m s. n. m.".lstrip(),
    "en idioma": lambda given: f"en {_LANGUAGES[given['1']]}: {given['2']}",
}


def expand(inside: str, title: str | None) -> str:
    """The words for what stands between "{{" and "}}", once nothing is nested in it."""
    name, *parts = inside.split("|")
    name = name.strip().replace("_", " ")
    if name[:10].lower() == "formatnum:":
        name, parts = "formatnum", [name[10:]]
    name = name.lower().removeprefix("plantilla:")
    if _SILENT.match(name):
        return ""
    if name in _CONSTANT:
        return _CONSTANT[name]
    if name == "pagename":
        return title or HOLE
    if name not in _FIRST and name not in _RULES and not name.startswith("lang-"):
        return HOLE
    given: Arguments = {}
    position = 0
    for part in parts:
        key, equals, value = part.partition("=")
        position += not equals
        given[key.strip() if equals else str(position)] = (value if equals else part).strip()
    try:
        if name.startswith("lang-"):
            return f"en {_LANGUAGES[name[5:]]}: {given['1']}"
        return (_RULES[name](given) if name in _RULES else given["1"]) or HOLE
    except LookupError, ValueError:
        return HOLE

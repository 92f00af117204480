"""What annotators are asked, and how their answers are read."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from parejas.corpus.cleaning import normalise
from parejas.errors import InputError
from parejas.evaluation.rows import as_number
from parejas.lexical.relations import RELATIONS, flipped, relation_named

Label = float | str
CONTROL_TOLERANCE = 1  # Careful people often differ by a point.


class Option(NamedTuple):
    """Each text is in Spanish and then in English. The examples are model-written."""

    value: str
    names: tuple[str, str]
    examples: tuple[str, str]


@dataclass(frozen=True)
class Scheme:
    """The labels are any classes."""

    name: str = "classes"
    texts: tuple[str, str] = ("text1", "text2")  # the columns of an item
    answer: str = "label"  # and of its gold
    expected: str = ""
    votes: int = 0
    options: tuple[Option, ...] = ()

    def parsed(self, cell: str) -> Label | None:
        number = as_number(cell)
        return normalise(cell).casefold() if number is None else f"{number:.15g}"

    def flipped(self, label: Label) -> Label:
        return label

    def agrees(self, label: Label, gold: Label) -> bool:
        return label == gold

    def band(self, label: Label) -> str:
        return str(label)


class Similarity(Scheme):
    def parsed(self, cell: str) -> Label | None:
        score = as_number(cell)
        return score if score is not None and 0 <= score <= 4 else None

    def agrees(self, label: Label, gold: Label) -> bool:
        return abs(float(label) - float(gold)) <= CONTROL_TOLERANCE

    def band(self, label: Label) -> str:
        return str(int(float(label) + 0.5))


class Entailment(Scheme):
    def parsed(self, cell: str) -> Label | None:
        return relation_named(cell)

    def flipped(self, label: Label) -> Label:
        return flipped(str(label))


def _against_the_bridge(spanish: str, english: str) -> tuple[str, str]:
    return (
        f"El puente cerró el lunes por la crecida del río. | {spanish}",
        f"The bridge closed on Monday because the river rose. | {english}",
    )


SIMILARITY = Similarity(
    "similarity",
    ("sentence1", "sentence2"),
    "score",
    "a score from 0 to 4. For other labels, give --task classes",
    5,
    (
        Option(
            "4",
            ("Significan lo mismo", "The same meaning"),
            _against_the_bridge(
                "La subida del río obligó a cerrar el puente el lunes.",
                "Rising water in the river shut the bridge on Monday.",
            ),
        ),
        Option(
            "3",
            ("Casi lo mismo: cambian detalles menores", "Mostly the same: small details differ"),
            _against_the_bridge(
                "La subida del río obligó a cerrar el viejo puente.",
                "Rising water in the river shut the old bridge.",
            ),
        ),
        Option(
            "2",
            (
                "Parecido, pero algo importante cambia o falta",
                "Roughly the same, but something important differs or is missing",
            ),
            _against_the_bridge(
                "El puente cerró el lunes por obras.", "The bridge closed on Monday for repairs."
            ),
        ),
        Option(
            "1",
            ("Dicen cosas distintas sobre un mismo tema", "Not the same, but on one topic"),
            _against_the_bridge(
                "El río se desborda casi cada primavera.", "The river floods nearly every spring."
            ),
        ),
        Option(
            "0",
            ("Tratan temas distintos", "Different topics"),
            _against_the_bridge("La orquesta busca director.", "The orchestra needs a conductor."),
        ),
    ),
)
ENTAILMENT = Entailment(
    "entailment",
    ("phrase1", "phrase2"),
    "label",
    f"one of {', '.join(RELATIONS)}",
    5,
    (
        Option(
            "equivalent",
            ("A y B significan lo mismo", "A and B mean the same"),
            ("coche | automóvil", "car | automobile"),
        ),
        Option(
            "forward",
            ("A implica B: A es más específico", "A entails B: A is more specific"),
            ("perro | animal", "dog | animal"),
        ),
        Option(
            "reverse",
            ("B implica A: A es más general", "B entails A: A is more general"),
            ("moverse | correr", "move | run"),
        ),
        Option(
            "alternative",
            ("Son de una misma clase, y se excluyen", "Of one kind, and nothing can be both"),
            ("perro | gato", "dog | cat"),
        ),
        Option(
            "opposite",
            ("Son contrarios", "Opposites"),
            ("abierto | cerrado", "open | closed"),
        ),
        Option(
            "other-related",
            ("Tienen otra relación", "Related in another way"),
            ("nadar | agua", "swim | water"),
        ),
        Option(
            "unrelated",
            ("No tienen relación", "Unrelated"),
            ("mesa | nube", "table | cloud"),
        ),
        Option(
            "na",
            ("No se puede saber: A o B no se entiende", "Cannot tell: A or B makes no sense"),
            ("de la que | xz", "of the which | xz"),
        ),
    ),
)
SCHEMES = {scheme.name: scheme for scheme in (SIMILARITY, ENTAILMENT, Scheme())}


def scheme_of(cells: Counter[str]) -> Scheme:
    """The one that most labels belong to. Only zeros and ones are a no and a yes."""
    numbers = sum(count for cell, count in cells.items() if as_number(cell) is not None)
    higher = {cell: n for cell, n in cells.items() if as_number(cell) not in (0, 1, None)}
    if numbers > cells.total() / 2 and higher:
        if sum(higher.values()) < numbers / 10:
            raise InputError(
                f"Nearly every label is 0 or 1, and some are {next(iter(higher))[:40]}. Say "
                "whether they are scores or classes, with --task."
            )
        return SIMILARITY
    relations = sum(count for cell, count in cells.items() if relation_named(cell))
    return ENTAILMENT if relations > cells.total() / 2 else SCHEMES["classes"]

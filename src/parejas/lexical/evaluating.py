"""Compares a classifier's labels with gold."""

from collections.abc import Sequence

from pydantic import BaseModel
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

from parejas.lexical.relations import RELATIONS


class ClassFigures(BaseModel):
    precision: float
    recall: float
    f1: float
    n: int


class Evaluation(BaseModel):
    n: int
    accuracy: float
    weighted_f1: float
    macro_f1: float  # over the labels that gold has
    classes: dict[str, ClassFigures]
    confusion: dict[str, dict[str, int]]  # by gold, and then by answer
    seen_in_training: int  # pairs, in either order


def evaluate_labels(gold: Sequence[str], answers: Sequence[str], seen: int) -> Evaluation:
    present = {*gold, *answers}
    labels = [label for label in RELATIONS if label in present]
    figures = precision_recall_fscore_support(
        gold, answers, labels=labels, average=None, zero_division=0
    )
    matrix, (f1, counts) = confusion_matrix(gold, answers, labels=RELATIONS), figures[2:]
    return Evaluation(
        n=len(gold),
        accuracy=matrix.trace() / len(gold),
        weighted_f1=f1 @ counts / len(gold),
        macro_f1=f1[counts > 0].mean(),
        classes={
            label: ClassFigures(precision=precision, recall=recall, f1=own, n=int(n))
            for label, precision, recall, own, n in zip(labels, *figures, strict=True)
        },
        confusion={
            own: {to: int(matrix[RELATIONS.index(own), RELATIONS.index(to)]) for to in labels}
            for own in labels
        },
        seen_in_training=seen,
    )

"""The classifier of phrase pairs on its test sets: python -m benchmarks.lexical [SET]..."""

import sys
import tempfile
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegressionCV
from sklearn.metrics import f1_score
from wordfreq import zipf_frequency

import parejas
from benchmarks.clock import timed
from benchmarks.harness import show
from parejas.lexical.classifier import Classifier
from parejas.lexical.phrases import PhrasePair
from parejas.similarity.encoder import load_encoder
from parejas.similarity.models import DEFAULT_MODEL, ensure_export
from training.fit_classifier import training_pairs
from training.lexical_data import LEXICAL, WORDNET, pavlick, relation_set, spanish_hypernyms

ENGLISH_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def gold_file(path: Path, pairs: list[PhrasePair]) -> Path:
    path.write_text("".join(f"{p.first}\t{p.second}\t{p.label}\n" for p in pairs), "utf-8")
    return path


def trained(folder: Path, name: str, pairs: list[PhrasePair], **options: object) -> Path:
    gold, out = gold_file(folder / "train.tsv", pairs), folder / f"{name}.npz"
    seconds, path = timed(lambda: parejas.lexical_train(gold, out, progress=False, **options))
    show(f"{name}: training on {len(pairs):,} pairs", f"{seconds:.0f} s")
    return path


def report(folder: Path, what: str, pairs: list[PhrasePair], classifier: Path | None) -> None:
    gold = gold_file(folder / "test.tsv", pairs)
    result = parejas.lexical_evaluate(gold, classifier=classifier)
    classes = ", ".join(f"{label} {own.f1:.2f}" for label, own in result.classes.items())
    show(f"{what}: weighted F1 on {result.n:,}", f"{result.weighted_f1:.3f} ({classes})")
    if result.confusion.get("alternative"):
        show(f"{what}: answers for alternative", str(result.confusion["alternative"]))


def shipped(folder: Path) -> None:
    known = Classifier.load(None).memory
    report(folder, "Pavlick, shipped", [pair for pair in pavlick()[1] if pair not in known], None)


def crowd(folder: Path) -> None:
    train, test = pavlick()
    packs = sorted((LEXICAL / "ppdb").glob("ppdb1-*"))
    resources = {"wordnet": WORDNET, "ppdb": packs, "models": [DEFAULT_MODEL, ENGLISH_MODEL]}
    report(folder, "Pavlick, all resources", test, trained(folder, "Pavlick", train, **resources))


def relations(folder: Path) -> None:
    encoder = load_encoder(ensure_export(DEFAULT_MODEL), 2)
    for name in ("evalution", "cogalex5"):
        train, test = relation_set(f"{name}/train"), relation_set(f"{name}/test")
        classifier, seen = trained(folder, name, train), {pair.key for pair in train}
        new = np.array([pair.key not in seen for pair in test])
        report(folder, name, test, classifier)
        report(folder, f"{name}, new pairs", [p for p in test if p.key not in seen], classifier)

        words = sorted({word for pair in train + test for word in pair[:2]})
        vectors = dict(zip(words, encoder.vectors(words), strict=True))
        a, b = (np.array([vectors[pair[side]] for pair in train + test]) for side in (0, 1))
        labels = np.array([pair.label for pair in train + test])
        inputs = {"a, b": [a, b], "a, b, |a - b|, ab": [a, b, abs(a - b), 20 * a * b]}
        for what, parts in inputs.items():
            peer = LogisticRegressionCV(
                alphas=[3, 1, 0.3, 0.1], cv=3, scoring="f1_weighted", max_iter=500
            )
            peer.fit(np.hstack(parts)[: len(train)], labels[: len(train)])
            gold, answers = labels[len(train) :], peer.predict(np.hstack(parts)[len(train) :])
            both = (f1_score(gold[own], answers[own], average="weighted") for own in (..., new))
            show(f"{name}: logistic regression on {what}", "{:.3f}, new {:.3f}".format(*both))


def spanish(folder: Path) -> None:
    direction("new to the classifier", training_pairs())
    # It may have met these words in other data, such as WordNet's pairs.
    direction("not in SemEval's training set", spanish_hypernyms("training"))


def direction(what: str, training: list[PhrasePair]) -> None:
    seen = {phrase for pair in training for phrase in pair.key}
    known = Classifier.load(None).memory
    pairs = [
        pair for pair in spanish_hypernyms("test") if len(pair.key) == 2 and not pair.key & seen
    ]
    pairs = [pair for pair in pairs if pair not in known]
    answers = parejas.lexical_classify(pair[:2] for pair in pairs)
    ours = np.array([own["forward"] > own["reverse"] for _, own in answers])
    labelled = np.array([label == "forward" for label, _ in answers])
    # The rule takes the commoner word for the hypernym. A tie is half right.
    gaps = [zipf_frequency(p.second, "es") - zipf_frequency(p.first, "es") for p in pairs]
    rule, kinds = (np.sign(gaps) + 1) / 2, np.array([pair.split for pair in pairs])
    for kind, own in {"all": kinds != "", **{k: kinds == k for k in set(kinds)}}.items():
        figures = f"{ours[own].mean():.3f}; frequency rule {rule[own].mean():.3f}"
        show(f"Spanish, {what}, {kind}, {own.sum():,} pairs", figures)
    show("Spanish pairs with the label forward", f"{labelled.mean():.3f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (shipped, crowd, relations, spanish)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch))

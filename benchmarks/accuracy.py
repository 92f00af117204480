"""Each profile beside plain cosine and character n-grams, on sets that are for reporting only.

    python -m benchmarks.accuracy [PROFILE]...

Never choose a model or a feature by these figures: `parejas fit` prints cross-validated ones.
"""

import itertools
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

import parejas
from benchmarks.harness import DATA, PAREJAS, ROOT, write_pairs
from parejas.arrays import Floats
from parejas.evaluation.pairs import Pair, PairFile
from parejas.evaluation.rows import RowFile
from parejas.similarity.models import DEFAULT_MODEL

PROFILES = ("fast", "accurate", "lexical")
KEY_CHANGES = ("number", "name", "negation", "role")
GOLD = {
    "news": DATA / "sts/2014/STS.gs.news.txt",
    "wikipedia": DATA / "sts/2014/STS.gs.wikipedia.txt",
    "track3.es-es": DATA / "sts/2017/STS.gs.track3.es-es.txt",
}


def cosine(sentences: list[str]) -> Floats:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(DEFAULT_MODEL, device="cpu")
    vectors = model.encode(sentences, normalize_embeddings=True)
    return (vectors[::2] * vectors[1::2]).sum(1)


def n_grams(sentences: list[str]) -> Floats:
    rows = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4)).fit_transform(sentences)
    return np.asarray(rows[::2].multiply(rows[1::2]).sum(1)).ravel()


BASELINES: dict[str, Callable[[list[str]], Floats]] = {"cosine": cosine, "n-grams": n_grams}


def cases(name: str) -> list[dict]:
    return list(map(json.loads, (ROOT / "tests/cases" / name).read_text("utf-8").splitlines()))


def inputs() -> dict[str, list[Pair]]:
    files = {name: gold.with_name(f"STS.input.{name}.txt") for name, gold in GOLD.items()}
    files["translations"] = DATA / "paraphrase/two-translations.tsv"
    sets = {name: list(PairFile(RowFile(file)).pairs()) for name, file in files.items()}
    del sets["translations"][: len(sets["translations"]) // 2]  # The first half is fitted on.
    for name in ("conflicts", "rubric"):
        sets[name] = [(case["sentence1"], case["sentence2"]) for case in cases(f"{name}.jsonl")]
    return sets


def figures(folder: Path, on_scale: bool) -> dict[str, str]:
    def answers(name: str) -> Path:
        return folder / f"STS.output.{name}.es.txt"

    def scores(name: str) -> Floats:
        return np.loadtxt(answers(name), usecols=0)

    year = parejas.evaluate((GOLD[name], answers(name)) for name in ("news", "wikipedia"))
    later = parejas.evaluate([(GOLD["track3.es-es"], answers("track3.es-es"))], gold_scale=5)
    shares = {f"2014 {s.name}, Pearson": s.pearson for s in year.sets}
    shares["2014, size-weighted Pearson"] = year.size_weighted_pearson
    shares["2017 es-es, Pearson"] = later.size_weighted_pearson
    if on_scale:
        gold = np.concatenate([np.loadtxt(GOLD[s.name]) for s in year.sets])
        given = np.concatenate([scores(s.name) for s in year.sets])
        changes = np.array([case["change"] for case in cases("conflicts.jsonl")])
        under = scores("conflicts") < 3
        shares |= {
            "2014, mean absolute error": np.abs(gold - given).mean(),
            "2014, precision of 3 or more": np.mean(gold[given >= 3] >= 3),
            "2014, recall of 3 or more": np.mean(given[gold >= 3] >= 3),
            "2014, calibration error of the confidence": year.confidence.calibration_error,
            "2014, Brier score of the confidence": year.confidence.brier,
            "2014, Brier score of the best constant": year.confidence.best_constant_brier,
            "Translators' paraphrases that score 3 or more": np.mean(scores("translations") >= 3),
            "Key changes that score under 3": under[np.isin(changes, KEY_CHANGES)].mean(),
            **{f"… a {change}": under[changes == change].mean() for change in KEY_CHANGES},
            "Pairs where one says much more, under 3": under[changes == "more"].mean(),
            "Tricky paraphrases that score 3 or more": 1 - under[changes == "none"].mean(),
        }
    ordered = all(a > b for a, b in itertools.pairwise(scores("rubric")))
    column = {name: f"{value:.3f}" for name, value in shares.items()}
    return column | {"The rubric's examples in order": "yes" if ordered else "no"}


def main(profiles: Sequence[str]) -> None:
    sets = inputs()
    table: dict[str, dict[str, str]] = defaultdict(dict)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        files = [write_pairs(folder / f"STS.input.{name}.txt", sets[name]) for name in sets]
        for profile in profiles:
            command = [PAREJAS, "score", *files, "--out", folder / profile, "--profile", profile]
            subprocess.run(command, check=True, capture_output=True)
        for system, similarity in BASELINES.items():
            (folder / system).mkdir()
            for name, pairs in sets.items():
                values = similarity([sentence for pair in pairs for sentence in pair])
                scaled = 2 + 2 * np.clip(values, -1, 1)  # Only their correlation is reported.
                np.savetxt(folder / system / f"STS.output.{name}.es.txt", scaled, "%.5f")
        systems = [*profiles, *BASELINES]
        for system in systems:
            for row, figure in figures(folder / system, system in profiles).items():
                table[row][system] = figure
    print(f"| | {' | '.join(systems)} |\n|---|{'---|' * len(systems)}")
    for row, cells in table.items():
        print(f"| {row} | {' | '.join(cells.get(system, '') for system in systems)} |")


if __name__ == "__main__":
    main(sys.argv[1:] or PROFILES)

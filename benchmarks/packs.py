"""What `lexical intersect` finds, and the quotas and memory of `lexical sample`.

python -m benchmarks.packs [TAGGER]
"""

import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

import pyarrow.parquet as pq
from xopen import xopen

import parejas
from benchmarks.harness import DATA, PAREJAS, measure, show
from parejas.lexical.benchmarks import read_benchmark
from parejas.lexical.ppdb import SIZES
from parejas.lexical.tagging import tag_sentences

FEATURES = " ".join(f"Feature{number}=0.{number:05}" for number in range(12))


def brute_force(files: list[Path], pack: Path, tagger: str) -> set[tuple[str, ...]]:
    """Every span of a premise against every span of its hypothesis. It shares only the tagging."""
    rules = {tuple(line.split("\t")[1:3]) for line in pack.read_text("utf-8").splitlines()}
    problems = [problem for file in files for problem in read_benchmark(str(file))]
    tagged = tag_sentences((text for problem in problems for text in problem[2:]), tagger)

    def spans(text: str) -> list[tuple[str, str]]:
        runs = (tagged[text][i : i + n] for i in range(len(tagged[text])) for n in (1, 2, 3))
        return [(" ".join(w for w, _ in run), " ".join(t for _, t in run)) for run in runs]

    return {
        (split, one, two, tags1, tags2)
        for _, split, premise, hypothesis in problems
        for others in [spans(hypothesis)]
        for one, tags1 in spans(premise)
        for two, tags2 in others
        if one != two and (one, two) in rules
    }


def intersect(tagger: str) -> None:
    files = sorted((DATA / "lexical" / "sick").iterdir())
    pack = DATA / "lexical" / "ppdb" / "ppdb1-sick.xxxl.tsv"
    found = parejas.lexical_intersect(files, ppdb=pack, tagger=tagger)
    rows = found.items.select(["split", "phrase1", "phrase2", "tags1", "tags2"]).to_pylist()
    same = sorted(tuple(row.values()) for row in rows) == sorted(brute_force(files, pack, tagger))
    show("SICK: equal to brute force", str(same))
    show("SICK: items, and pairs without tags", str(found.splits))
    joined = {tuple(row.values())[1:] for row in rows if row["split"] != "test"}
    show("SICK: items of train and trial together", f"{len(joined):,}")
    crowd = (DATA / "lexical" / "pavlick-labels.csv").read_text("utf-8")
    pairs = {f"\n{row['phrase1']},{row['phrase2']}," for row in rows if row["split"] == "test"}
    show("SICK test pairs that the published labels have", f"{sum(p in crowd for p in pairs):,}")


def generated(folder: Path, rules: int) -> list[Path]:
    """Six nested packs, each twice the last. The largest has `rules`."""
    lots = random.Random(0)
    words = ["".join(lots.choices("abcdeilmnorstuñ", k=lots.randint(3, 9))) for _ in range(50_000)]
    paths = [folder / f"ppdb-2.0-{size}-all.gz" for size in SIZES]
    files = [xopen(path, "wt", compresslevel=1, threads=0, encoding="utf-8") for path in paths]
    for start in range(0, rules, block := rules // 320):
        lengths = lots.choices((1, 2, 3), (6, 3, 1), k=2 * block)
        phrases = (" ".join(lots.choices(words, k=length)) for length in lengths)
        pairs = zip(phrases, phrases, strict=True)
        text = "".join(f"[NP] ||| {a} ||| {b} ||| {FEATURES} ||| 0-0\n" for a, b in pairs)
        for number, file in enumerate(files):
            if start < rules >> (len(SIZES) - 1 - number):
                file.write(text)
    for file in files:
        file.close()
    return paths


def sample(rules: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        packs, out = generated(Path(folder), rules), Path(folder, "sample.parquet")
        for what, own in {"XXXL": packs[-1:], "six sizes": packs}.items():
            _, memory, _ = measure(PAREJAS, "lexical", "sample", *own, "--out", out, "--overwrite")
            types, sizes = (
                Counter(pq.read_table(out)[name].to_pylist()) for name in ("type", "size")
            )
            show(
                f"{rules:,} rules, {what}",
                f"{memory / 1e6:.0f} MB, {types}, {sizes}",
            )


if __name__ == "__main__":
    intersect(sys.argv[1] if sys.argv[1:] else "en_core_web_sm")
    sample(1_000_000)
    sample(10_000_000)

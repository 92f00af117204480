"""Times every command but `mine`, and its Python call, on a small input and on a large one.

python -m benchmarks.commands [--run RUN] [NAME]...

A NAME is a command, such as `evaluate` or `lexical-sample`. RUN is the large input of the commands
that read a run, and is left as it is. Without it, the four news corpora are mined first.

A command and a peer are whole processes. The two calls share one, and the large one comes first, so
the small one finds the libraries and the model loaded. A peer is what a researcher would write with
the same libraries: it checks no input.
"""

import argparse
import csv
import gzip
import hashlib
import importlib.util
import itertools
import json
import random
import shlex
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from benchmarks.harness import DATA, NEWS, PAREJAS, ROOT, Run, measure, mine_into
from benchmarks.packs import generated
from parejas.similarity.models import DEFAULT_MODEL
from training.lexical_data import LEXICAL, pavlick

CONTACT = "benchmark@example.org"
BRIEF = 3  # seconds. Anything shorter is timed three times, and gets the median.

Names = dict[str, str | list[str]]  # what a command, a call and a peer refer to
Input = tuple[str, Names]  # with its size in words


class _Files(SimpleHTTPRequestHandler):
    def log_message(self, *arguments: object) -> None:
        pass


class Inputs:
    """Each method makes one kind of input, small or large."""

    def __init__(self, folder: Path, run: Path | None, closing: ExitStack) -> None:
        self.folder, self._given, self._closing = folder, run, closing
        self._numbers = itertools.count()

    def new(self, name: str) -> Path:
        (folder := self.folder / str(next(self._numbers))).mkdir()
        return folder / name

    def _table(self, rows: Iterable[Iterable[object]]) -> str:
        file = self.new("table.tsv")
        file.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows), "utf-8")
        return str(file)

    def corpora(self, large: bool) -> Input:
        files = NEWS if large else NEWS[:1]
        count = sum(gzip.decompress(file.read_bytes()).count(b"\n") for file in files)
        return f"{count:,} articles", {"files": list(map(str, files))}

    def sentence_pairs(self, large: bool, sizes: tuple[int, int]) -> Input:
        with (DATA / "sts" / "fit" / "stsb-es-train.csv").open(encoding="utf-8") as file:
            rows = [[" ".join(cell.split()) for cell in row] for row in csv.reader(file)]
        drawn = random.Random(0).sample(
            sorted({(*row[:2],): row for row in rows}.values()), sizes[large]
        )
        table = [(one, two, float(score) * 4 / 5) for one, two, score in drawn]
        file = self._table([("sentence1", "sentence2", "score"), *table])
        return f"{len(table):,} pairs", {"file": file}

    def answers(self, large: bool) -> Input:
        lots = random.Random(0)
        gold = [lots.randint(0, 20) / 5 for _ in range(20_000 if large else 500)]
        scores = [(f"{min(4, max(0, lots.gauss(own, 0.6))):.3f}", 60) for own in gold]
        return f"{len(gold):,} scores", {
            "gold": self._table(zip(gold)),
            "file": self._table(scores),
        }

    def votes(self, large: bool) -> Input:
        header, *lines = (DATA / "crowd" / "rte-votes.tsv").read_text().splitlines()
        rows = [f"{copy}-{line}" for copy in range(100 if large else 1) for line in lines]
        return f"{len(rows):,} votes", {"file": self._table(zip([header, *rows]))}

    def phrase_pairs(self, large: bool, sizes: tuple[int, int]) -> Input:
        pairs = random.Random(0).sample(pavlick()[0], sizes[large])
        return f"{len(pairs):,} pairs", {"file": self._table((*p[:2], p.label) for p in pairs)}

    def packs(self, large: bool) -> Input:
        rules = 640_000 if large else 64_000
        files = generated(self.new("packs").parent, rules)
        return f"6 packs, {rules:,} rules", {"files": list(map(str, files))}

    def problems(self, large: bool) -> Input:
        files = sorted((LEXICAL / "sick").glob("*" if large else "*trial*"))
        count = sum(file.read_bytes().count(b"\n") - 1 for file in files)
        pack, tagger = LEXICAL / "ppdb" / "ppdb1-sick.xxxl.tsv", "en_core_web_sm"
        if not importlib.util.find_spec(tagger):  # CI's copy
            [config] = (ROOT / ".tools" / "tagger" / tagger).glob("*/config.cfg")
            tagger = str(config.parent)
        names: Names = {"files": list(map(str, files)), "pack": str(pack), "tagger": tagger}
        return f"{count:,} problems", names

    def feed(self, large: bool) -> Input:
        pages = itertools.cycle(sorted(DATA.glob("formats/html/*.gz")))
        folder, url = self._served()
        links = [f"{number}.html" for number in range(220 if large else 11)]
        for link, page in zip(links, pages, strict=False):
            (folder / link).write_bytes(gzip.decompress(page.read_bytes()))
        items = "".join(f"<item><link>{url}/{link}</link></item>" for link in links)
        (folder / "feed.xml").write_text(f'<rss version="2.0"><channel>{items}</channel></rss>')
        return f"{len(links):,} pages", {"url": f"{url}/feed.xml"}

    def dump(self, large: bool) -> Input:
        (folder, url), megabytes = self._served(), 1000 if large else 10
        (day := folder / "eswiki" / "20261201").mkdir(parents=True)
        name, digest = "eswiki-20261201-pages-articles-multistream.xml.bz2", hashlib.sha1()
        with (day / name).open("wb") as file:
            for block in itertools.repeat(random.Random(0).randbytes(10**6), megabytes):
                file.write(block)
                digest.update(block)
        (day / "eswiki-20261201-sha1sums.txt").write_text(f"{digest.hexdigest()}  {name}\n")
        return f"{megabytes:,} MB", {"url": url, "file": f"{url}/eswiki/20261201/{name}"}

    def _served(self) -> tuple[Path, str]:
        folder = self.new("site").parent
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Files, directory=folder))
        self._closing.enter_context(server)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self._closing.callback(server.shutdown)
        return folder, f"http://127.0.0.1:{server.server_port}"

    @cached_property
    def _demo(self) -> Run:
        return mine_into(self.new("run"), ROOT / "examples" / "noticias.jsonl")

    @cached_property
    def _news(self) -> Run:
        return Run(self._given, 0, 0, 0) if self._given else mine_into(self.new("run"), *NEWS)

    def run(self, large: bool) -> Input:
        run = self._news if large else self._demo
        size = f"{len(run.sentences()):,} sentences, {len(run.pairs):,} pairs"
        names = {"document": run.pairs[0]["document1_id"], "count": "500" if large else "10"}
        return size, {"run": str(run.folder), **names}

    def afresh(self, names: Names) -> Names:
        """With a new place for the output, and a copy of any run, since some commands change it."""
        out = self.new("out")
        run = {"run": shutil.copytree(str(names["run"]), f"{out}-run")} if "run" in names else {}
        return names | run | {"out": str(out)}


@dataclass(frozen=True)
class Job:
    input: Callable[[Inputs, bool], Input]
    arguments: str
    call: str
    peer: str = ""


TABLE = "import pandas as pd\ntable = pd.read_csv(file, sep='\\t', quoting=3)\n"
MODEL = f"""from sentence_transformers import SentenceTransformer
model = SentenceTransformer("{DEFAULT_MODEL}", device="cpu", local_files_only=True)
"""
COSINES = f"""{TABLE}{MODEL}
a, b = (model.encode(list(table[side]), normalize_embeddings=True) for side in table.columns[:2])
cosines = (a * b).sum(axis=1)
"""
# Only the embeddings, with no classifier on them.
PHRASES = f"""{MODEL}
rows = [line.rstrip("\\n").split("\\t") for line in open(file)]
phrases = list({{phrase for row in rows for phrase in row[:2]}})
vectors = dict(zip(phrases, model.encode(phrases, batch_size=128)))
"""
JOBS = {
    "sentences": Job(
        Inputs.corpora,
        "{files}",
        "list(parejas.sentences(files))",
        r"""import ftfy, gzip, json, pycld2, re
texts = (ftfy.fix_text(json.loads(line)["text"]) for file in files for line in gzip.open(file))
ends = re.compile(r"\n+|(?<=[.!?]) +(?=[¿¡A-ZÁÉÍÓÚÑ])")
for own in dict.fromkeys(own for text in texts for own in ends.split(text)):
    if own.isprintable() and pycld2.detect(own, bestEffort=True)[2][0][1] == "es":
        print(own)""",
    ),
    "evaluate": Job(
        Inputs.answers,
        "{gold} {file}",
        "parejas.evaluate([(gold, file)])",
        """import numpy as np
from scipy import stats
def figures(a, b, axis=-1):
    ranks = [stats.rankdata(own, axis=axis) for own in (a, b)]
    both = (stats.pearsonr(*own, axis=axis).statistic for own in ((a, b), ranks))
    return np.array([*both, abs(a - b).mean(axis)])
sides = np.loadtxt(gold), np.loadtxt(file)[:, 0]
stats.bootstrap(sides, figures, paired=True, n_resamples=2000, batch=50, method="percentile")""",
    ),
    "fit": Job(
        partial(Inputs.sentence_pairs, sizes=(50, 1000)),
        "{file} --out {out}",
        "parejas.fit(file, out)",
        f"""{COSINES}
from sklearn.isotonic import IsotonicRegression
from sklearn.model_selection import cross_val_predict
cross_val_predict(IsotonicRegression(out_of_bounds="clip"), cosines, table.score)""",
    ),
    "export": Job(
        Inputs.run,
        "{run} --out {out}.csv",
        "parejas.export(run, out + '.csv')",
        "import pandas as pd\npd.read_parquet(run + '/pairs').to_csv(out, index=False)",
    ),
    "sample": Job(Inputs.run, "{run} --count {count}", "parejas.sample(run, count=int(count))"),
    "forget": Job(
        Inputs.run, "{run} --document {document}", "parejas.forget(run, documents=document)"
    ),
    "clean": Job(Inputs.run, "{run}", "parejas.clean(run)"),
    "collect": Job(
        Inputs.feed,
        "{url} --out {out} --delay 0",
        "parejas.collect(url, out, delay=0)",
        """import feedparser, httpx, trafilatura
client = httpx.Client(trust_env=False)
for entry in feedparser.parse(client.get(url).content).entries:
    page = client.get(entry.link).content
    print(trafilatura.extract(page, output_format="json", with_metadata=True))""",
    ),
    "download": Job(
        Inputs.dump,
        f"2026-12-01 --out {{out}} --mirror {{url}} --contact {CONTACT}",
        f"parejas.download('2026-12-01', out, mirror=url, contact='{CONTACT}')",
        """import hashlib, httpx
with httpx.stream("GET", file, trust_env=False) as answer, open(out, "wb") as saved:
    saved.writelines(answer.iter_bytes())
hashlib.file_digest(open(out, "rb"), "sha1")""",
    ),
    "labels-export": Job(
        partial(Inputs.sentence_pairs, sizes=(500, 5000)),
        "{file} --out {out}",
        "parejas.labels_export(file, out)",
        f"""{TABLE}
table = table.sample(frac=1).drop(columns="score").reset_index()
pd.DataFrame(table.to_numpy().reshape(-1, 30)).to_csv(out + ".csv")
table.to_json(out + ".json", orient="records")""",
    ),
    "labels-aggregate": Job(
        Inputs.votes,
        "{file}",
        "parejas.labels_aggregate(file)",
        f"""{TABLE}
from crowdkit.aggregation import MajorityVote
from crowdkit.metrics.data import alpha_krippendorff
from statsmodels.stats.inter_rater import fleiss_kappa
votes = table.rename(columns={{"item": "task"}})
MajorityVote().fit_predict(votes), alpha_krippendorff(votes)
fleiss_kappa(pd.crosstab(votes.task, votes.label))""",
    ),
    "lexical-sample": Job(
        Inputs.packs,
        "{files}",
        "parejas.lexical_sample(files)",
        """import gzip, random
seen = set()
for file in files:
    strata = [], [], []
    for line in gzip.open(file, "rt"):
        category, a, b, _ = line.split(" ||| ", 3)
        if (pair := (min(a, b), max(a, b))) not in seen:
            seen.add(pair)
            strata[(" " in a) + (" " in b)].append((category, a, b))
    for rules, quota in zip(strata, (1800, 1683, 317)):
        print(*random.sample(rules, min(quota, len(rules))), sep="\\n")""",
    ),
    "lexical-intersect": Job(
        Inputs.problems,
        "{files} --ppdb {pack} --tagger {tagger}",
        "parejas.lexical_intersect(files, ppdb=pack, tagger=tagger)",
        """import spacy
rules = {tuple(line.split("\\t")[1:3]) for line in open(pack)}
problems = [line.split("\\t")[1:3] for file in files for line in list(open(file))[1:]]
texts, spans = list({text for own in problems for text in own}), {}
for text, own in zip(texts, spacy.load(tagger, enable=["tok2vec", "tagger"]).pipe(texts)):
    runs = (own[i : i + n] for i in range(len(own)) for n in (1, 2, 3))
    spans[text] = {(run.text.lower(), *(word.tag_ for word in run)) for run in runs}
couples = ((a, b) for one, two in problems for a in spans[one] for b in spans[two])
print(*{(a, b) for a, b in couples if (a[0], b[0]) in rules}, sep="\\n")""",
    ),
    "lexical-train": Job(
        partial(Inputs.phrase_pairs, sizes=(100, 1000)),
        "{file} --out {out}",
        "parejas.lexical_train(file, out)",
        f"""{PHRASES}
from sklearn.neural_network import MLPClassifier
inputs = [[*vectors[one], *vectors[two]] for one, two, _ in rows]
MLPClassifier().fit(inputs, [row[2] for row in rows])""",
    ),
    "lexical-evaluate": Job(
        partial(Inputs.phrase_pairs, sizes=(100, 3000)),
        "{file}",
        "parejas.lexical_evaluate(file)",
        PHRASES,
    ),
    "lexical-classify": Job(
        partial(Inputs.phrase_pairs, sizes=(10, 20_000)),
        "{file}",
        "parejas.lexical_classify(line.split('\\t')[:2] for line in open(file))",
        PHRASES,
    ),
    "lexical-mine": Job(Inputs.run, "{run}", "parejas.lexical_mine(run)"),
    "score": Job(
        partial(Inputs.sentence_pairs, sizes=(10, 1000)),
        "{file}",
        "parejas.score([line.split('\\t')[:2] for line in open(file)][1:])",
        f"{COSINES}print(*cosines)",
    ),
}
CALLS = """import json, parejas, sys, time
seconds = []
for names in json.loads(sys.argv[2]):
    start = time.perf_counter()
    exec(sys.argv[1], names | {"parejas": parejas})
    seconds.append(time.perf_counter() - start)
json.dump(seconds, open(sys.argv[3], "w"))"""


def _timed(command: Callable[[Names], list[object]], inputs: Inputs, names: Names) -> float:
    def once() -> float:
        seconds = measure(*command(own := inputs.afresh(names)))[0]
        shutil.rmtree(Path(str(own["out"])).parent)
        return seconds

    return first if (first := once()) > BRIEF else sorted([first, once(), once()])[1]


def rows_of(name: str, inputs: Inputs) -> Iterator[list[str]]:
    job, words = JOBS[name], name.split("-")

    def ours(names: Names) -> list[object]:
        quoted = {k: shlex.join([v] if isinstance(v, str) else v) for k, v in names.items()}
        return [PAREJAS, *words, *shlex.split(job.arguments.format(**quoted))]

    def peer(names: Names) -> list[object]:
        return [sys.executable, "-c", f"globals().update({names!r})\n{job.peer}"]

    cases, record = [job.input(inputs, large) for large in (False, True)], inputs.new("calls")
    large_first = json.dumps([inputs.afresh(names) for _, names in reversed(cases)])
    measure(sys.executable, "-c", CALLS, job.call, large_first, record)
    for (size, names), call in zip(cases, json.loads(record.read_text())[::-1], strict=True):
        seconds = _timed(ours, inputs, names)
        other = _timed(peer, inputs, names) if job.peer else 0
        against = [f"{other:.1f}", f"{other / seconds:.1f}"] if other else ["", ""]
        yield [f"`{' '.join(words)}`", size, f"{seconds:.1f}", f"{call:.2f}", *against]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", choices=list(JOBS), metavar="NAME")
    parser.add_argument("--run", type=Path)
    asked = parser.parse_args()
    print("| Command | Input | Seconds | As a call | Peer | Times the peer's speed |")
    print("|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as folder, ExitStack() as closing:
        inputs = Inputs(Path(folder), asked.run, closing)
        for name in asked.names or JOBS:
            for row in rows_of(name, inputs):
                print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()

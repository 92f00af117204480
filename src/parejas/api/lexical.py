"""The calls for lexical entailment."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TypedDict, Unpack

lazy from dask.system import CPU_COUNT

from parejas.api.arguments import Cluster, Where, as_names, as_path, as_paths
from parejas.errors import InputError
from parejas.extras import needing_extra
lazy from parejas.flows.packs import scan_packs
lazy from parejas.flows.phrases import mine_phrases
lazy from parejas.flows.services import Workers
lazy from parejas.lexical.benchmarks import read_benchmark
lazy from parejas.lexical.classifier import Classifier, Relation
lazy from parejas.lexical.evaluating import Evaluation, evaluate_labels
lazy from parejas.lexical.intersecting import Intersected, intersect
lazy from parejas.lexical.phrases import PhrasePair, checked_pairs, read_files
lazy from parejas.lexical.ppdb import named_packs
lazy from parejas.lexical.sampling import Request, Sampled, sample_packs
lazy from parejas.lexical.table import Mined
lazy from parejas.lexical.training import for_training, train
lazy from parejas.progress import Progress
lazy from parejas.similarity.models import DEFAULT_MODEL
lazy from parejas.store.files import require_free, table_writer
lazy from parejas.store.run import RunFolder


class Classifying(TypedDict, total=False):
    """A file from `lexical_train`, and the new places of what it was trained with."""

    classifier: Where | None
    wordnet: Where | Iterable[Where]
    ppdb: Where | Iterable[Where]
    progress: bool


def lexical_sample(
    packs: Where | Iterable[Where],
    out: Where | None = None,
    *,
    quotas: Sequence[int] = (10_800, 10_100, 1_900),
    seed: int = 0,
    overwrite: bool = False,
    progress: bool = True,
) -> Sampled:
    """Draw pairs from PPDB packs, evenly across their sizes.

    `quotas` is for lexical, one-to-many and phrasal pairs. The default is about that of Pavlick et
    al. 2015.
    """
    request = Request.load({"quotas": list(quotas), "seed": seed})
    write, files = table_writer(as_path(out), overwrite), named_packs(as_names(packs))
    sampled = sample_packs(files, request, Progress(progress).say)
    write(sampled.items)
    return sampled


@needing_extra()
def lexical_intersect(
    benchmarks: Where | Iterable[Where],
    out: Where | None = None,
    *,
    ppdb: Where | Iterable[Where],
    tagger: Where = "en_core_web_sm",
    either_order: bool = False,
    overwrite: bool = False,
    progress: bool = True,
    **where: Unpack[Cluster],
) -> Intersected:
    """The pairs of PPDB with one phrase in a premise, and the other in its hypothesis."""
    write, shown = table_writer(as_path(out), overwrite), Progress(progress)
    scan = partial(scan_packs, named_packs(as_names(ppdb)), Workers(**where).checked(), shown)
    problems = [problem for name in as_names(benchmarks) for problem in read_benchmark(name)]
    found = intersect(problems, as_names(tagger)[0], scan, either_order, shown.say)
    write(found.items)
    return found


@needing_extra()
def lexical_train(
    files: Where | Iterable[Where],
    out: Where,
    *,
    exclude: Where | Iterable[Where] = (),
    models: Where | Iterable[Where] = (),
    wordnet: Where | Iterable[Where] = (),
    ppdb: Where | Iterable[Where] = (),
    seed: int = 0,
    skip_bad: bool = False,
    overwrite: bool = False,
    progress: bool = True,
) -> Path:
    """Train a classifier on labelled pairs of phrases, and write it to the file `out`.

    Dev and test splits stay out, with their reverses, as do the pairs of the files `exclude`.
    """
    say, [path] = Progress(progress).say, as_paths(out)
    require_free([path], overwrite)
    pairs = read_files(as_paths(files), True, skip_bad, say)
    excluded = read_files(as_paths(exclude), False, skip_bad, say)

    resources = as_names(models) or [DEFAULT_MODEL], as_names(wordnet), as_names(ppdb)
    train(for_training(pairs, excluded, say), *resources, seed, CPU_COUNT, say).save(path)
    return path


@needing_extra()
def lexical_classify(
    pairs: Iterable[Sequence[str]], **options: Unpack[Classifying]
) -> list[Relation]:
    """The `label` and `probabilities` of each pair of phrases. Their two tags may follow them."""
    return _classified(checked_pairs(pairs), **options)[1]


@needing_extra()
def lexical_evaluate(
    files: Where | Iterable[Where],
    *,
    split: str | None = None,
    skip_bad: bool = False,
    **options: Unpack[Classifying],
) -> Evaluation:
    """Compare a classifier with gold: on `split`, else on a test split, else on every pair."""
    say = Progress(options.get("progress", True)).say
    pairs = read_files(as_paths(files), True, skip_bad, say)
    splits = sorted({pair.split for pair in pairs})
    wanted = split.lower() if split else "test" if "test" in splits else None
    gold = [pair for pair in pairs if wanted in (None, pair.split)]
    if not gold:
        raise InputError(f"There is no pair to evaluate. The splits are: {splits}.")
    if len(gold) < len(pairs):
        say(f"Evaluating the {len(gold):,} pairs of the split {wanted}, of {len(pairs):,}.")
    classifier, answers = _classified(gold, **options)
    seen = sum(pair in classifier.memory for pair in gold)
    return evaluate_labels([pair.label for pair in gold], [own.label for own in answers], seen)


def _classified(
    pairs: list[PhrasePair],
    classifier: Where | None = None,
    wordnet: Where | Iterable[Where] = (),
    ppdb: Where | Iterable[Where] = (),
    progress: bool = True,
) -> tuple[Classifier, list[Relation]]:
    loaded, say = Classifier.load(as_path(classifier)), Progress(progress).say
    return loaded, list(loaded.classify(pairs, CPU_COUNT, say, as_names(wordnet), as_names(ppdb)))


@needing_extra()
def lexical_mine(
    run: Where,
    out: Where | None = None,
    *,
    classifier: Where | None = None,
    min_count: int = 1,
    keep_doubtful: bool = False,
    overwrite: bool = False,
    progress: bool = True,
    **where: Unpack[Cluster],
) -> Mined:
    """A table of the phrases that stand in for each other in a run's paraphrases."""
    write, workers = table_writer(as_path(out), overwrite), Workers(**where).checked()
    choices = as_path(classifier), min_count, keep_doubtful
    mined = mine_phrases(RunFolder(run), *choices, workers, Progress(progress))
    write(mined.rows)
    return mined

"""Sketch: a cheap embedding of every new sentence. An exhaustive run uses the model instead."""

from dataclasses import dataclass

import numpy as np

from parejas.arrays import to_int8
from parejas.ids import text_id
from parejas.mining.kinds import signatures, wording
from parejas.similarity.sketch import shipped_table
from parejas.stages.deduplicate import Sentences
from parejas.stages.job import Job
from parejas.stages.segments import merged
from parejas.stages.task import Receipt, Task, files, total
from parejas.store import tables
from parejas.store.manifest import Segment


@dataclass(frozen=True)
class Sketched:
    sentences: list[Segment]  # all that the run has
    files: list[str]  # the new sketches, which have no cell yet
    count: int

    @property
    def segments(self) -> list[list[str]]:
        return [segment.files for segment in self.sentences]


def sketch(job: Job, sentences: Sentences) -> Sketched:
    redo, earlier = job.order.redo, job.before.tables.get("sentences", [])
    again = job.earlier(tables.SENTENCES) if "sketch" in redo and "split" not in redo else []
    done = job.map(
        sketch_sentences,
        ({"file": file} for file in [*sentences.texts, *again]),
        model=job.model if job.settings.exhaustive else None,
    )
    done, count = [receipt for receipt in done if receipt["sentences"]], total(done, "sentences")
    new = merged(job, tables.SENTENCES, files(done, "sentences"), count)
    return Sketched([new] if "sketch" in redo else [new, *earlier], files(done, "sketches"), count)


def sketch_sentences(task: Task, file: str, model: str | None) -> Receipt:
    sentences = task.shards.columns(file, ["id", "text"])
    if not (texts := sentences["text"].tolist()):
        return {"sentences": 0}
    wordings = list(map(wording, texts))
    table = shipped_table()
    bags = table.bags([own.words for own in wordings])
    sentences |= {
        "vector": to_int8(task.encoder().vectors(texts) if model else table.sketches(bags)),
        "cell": np.zeros(len(texts), dtype=np.int32),
        "length": np.array(list(map(len, texts))),
        "key_words": table.key_words(bags),
        "wording": np.array([text_id(" ".join(own.words)) for own in wordings], np.uint64),
        "skeleton": np.array([text_id(" ".join(own.skeleton)) for own in wordings], np.uint64),
        "words": np.array([len(own.words) for own in wordings]),
        "signature": signatures(wordings),
    }
    task.write(tables.SENTENCES, sentences)
    task.write(tables.SKETCHES, sentences)
    return {"sentences": len(texts)}

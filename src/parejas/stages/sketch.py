"""Sketch: a cheap embedding of every sentence. An exhaustive run uses the model instead."""

from parejas.ids import text_id
from parejas.mining.kinds import signatures, wording
from parejas.similarity.sketch import shipped_table
from parejas.stages.deduplicate import Sentences
from parejas.stages.job import Job
from parejas.stages.task import Receipt, Task, files
from parejas.store import tables


def sketch(job: Job, sentences: Sentences) -> list[str]:
    buckets = job.map(
        sketch_bucket,
        ({"bucket": bucket} for bucket in sentences.buckets if sentences.count),
        exhaustive=job.settings.exhaustive,
        model=job.model,
    )
    return files(buckets, "sketches")


def sketch_bucket(task: Task, bucket: str, exhaustive: bool, model: str) -> Receipt:
    sentences = task.shards.columns(bucket)
    texts = sentences["text"].tolist()
    wordings = list(map(wording, texts))
    table = shipped_table()
    bags = table.bags([own.words for own in wordings])
    sketches = {
        "vector": task.encoder().vectors(texts) if exhaustive else table.sketches(bags),
        "key_words": table.key_words(bags),
        "wording": [text_id(" ".join(own.words)) for own in wordings],
        "skeleton": [text_id(" ".join(own.skeleton)) for own in wordings],
        "words": [len(own.words) for own in wordings],
        "signature": signatures(wordings),
    }
    task.write("sketches", tables.SKETCHES, sentences | sketches)
    return {}

"""Sketch: a cheap embedding of every sentence. An exhaustive run uses the model instead."""

from parejas.ids import text_id
from parejas.mining.kinds import skeleton
from parejas.similarity.sketch import shipped_table
from parejas.similarity.words import folded_words
from parejas.stages.deduplicate import Sentences
from parejas.stages.job import Job
from parejas.stages.task import Receipt, Task, files
from parejas.store import tables


def sketch(job: Job, sentences: Sentences) -> list[str]:
    buckets = job.map(
        sketch_bucket,
        ({"bucket": bucket} for bucket in sentences.buckets),
        exhaustive=job.settings.exhaustive,
        model=job.model,
    )
    return files(buckets, "sketches")


def sketch_bucket(task: Task, bucket: str, exhaustive: bool, model: str) -> Receipt:
    sentences = task.shards.columns(bucket)
    texts = sentences["text"].tolist()
    words = list(map(folded_words, texts))
    table = shipped_table()
    bags = table.bags(words)
    sketches = {
        "vector": task.encoder().vectors(texts) if exhaustive else table.sketches(bags),
        "key_words": table.key_words(bags),
        "wording": [text_id(" ".join(own)) for own in words],
        "skeleton": [text_id(skeleton(text)) for text in texts],
    }
    task.write("sketches", tables.SKETCHES, sentences | sketches)
    return {}

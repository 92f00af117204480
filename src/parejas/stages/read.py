"""Read: from the user's files to shards of documents, and a catalogue of those that count."""

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from parejas.arrays import rows_of, stacked
from parejas.corpus.documents import CorpusReader, Document
from parejas.errors import InputError
from parejas.ids import text_id
from parejas.mining.restrictions import AGAINST, MAIN, UNDATED, Restrictions
from parejas.stages.job import Job
from parejas.stages.task import Receipt, Task, total
from parejas.store import tables

SHARD_CHARACTERS = 2_000_000


@dataclass(frozen=True)
class Documents:
    files: list[str]
    catalogue: str
    records: int
    dropped: Counter[str]
    unread_dates: int
    problems: list[str]


def read(job: Job) -> Documents:
    corpora = job.map(
        read_corpus,
        ({"path": corpus.path, "digest": corpus.digest} for corpus in job.inputs),
        text_field=job.settings.text_field,
    )
    shards = [
        {"file": file, "input": number, "side": AGAINST if corpus.against else MAIN}
        for number, (corpus, receipt) in enumerate(zip(job.inputs, corpora, strict=True))
        for file in receipt["files"].values()
    ]
    listed = job.once(list_documents, shards=shards, restrictions=job.restrictions)
    return Documents(
        files=[str(shard["file"]) for shard in shards],
        catalogue=listed["files"]["catalogue"],
        records=total(corpora, "records"),
        dropped=sum((Counter(receipt["dropped"]) for receipt in [*corpora, listed]), Counter()),
        unread_dates=total(corpora, "unread_dates"),
        problems=[problem for receipt in corpora for problem in receipt["problems"]],
    )


def read_corpus(task: Task, path: str, digest: str, text_field: str) -> Receipt:
    reader = CorpusReader(Path(path), text_field)
    shard: list[Document] = []
    characters = 0
    for document in reader:
        if characters >= SHARD_CHARACTERS:
            _write_documents(task, shard)
            shard, characters = [], 0
        shard.append(document)
        characters += len(document.text) + 50
    _write_documents(task, shard)
    return {
        "records": reader.records,
        "dropped": reader.dropped,
        "unread_dates": reader.unread_dates,
        "problems": reader.problems,
    }


def _write_documents(task: Task, documents: list[Document]) -> None:
    # The user's own id is left out of ours, because such ids restart in every file.
    contents = (json.dumps([d.source, d.url, str(d.date), d.text]) for d in documents)
    columns = dict(zip(Document._fields, zip(*documents, strict=True), strict=True)) | {
        "id": list(map(text_id, contents)),
        "url_id": [text_id(d.url) if d.url else 0 for d in documents],
        "source_id": [text_id(d.source.casefold()) for d in documents],
        "day": [d.date.toordinal() if d.date else UNDATED for d in documents],
    }
    task.write(f"documents{len(task.files)}", tables.DOCUMENTS, columns)


def list_documents(task: Task, shards: list[Receipt], restrictions: Receipt) -> Receipt:
    parts = []
    for number, shard in enumerate(shards):
        part = task.shards.columns(shard["file"], ["id", "url_id", "source_id", "day"])
        fixed = {"file": number, "input": shard["input"], "side": shard["side"]}
        part |= {name: np.full(len(part["id"]), value, np.int32) for name, value in fixed.items()}
        parts.append(part | {"row": np.arange(len(part["id"]), dtype=np.int32)})
    documents = stacked(parts)
    dropped = {}

    urls, url_of = np.unique(documents["url_id"], return_inverse=True)
    last_input = np.zeros(len(urls), dtype=np.int32)
    np.maximum.at(last_input, url_of, documents["input"])
    replaced = (documents["url_id"] != 0) & (documents["input"] < last_input[url_of])
    dropped["a later file has the same URL"] = int(replaced.sum())
    documents = rows_of(documents, ~replaced)

    distinct = np.unique(documents["id"], return_index=True)[1]
    dropped["the same document again"] = len(documents["id"]) - len(distinct)
    documents = rows_of(documents, distinct)

    rules = Restrictions(**restrictions)
    if rules.window_days is not None:
        dated = documents["day"] != UNDATED
        dropped["no date, under a window of days"] = int((~dated).sum())
        documents = rows_of(documents, dated)
        if not dated.any():
            raise InputError('A window of days needs dates, and no document has a "date" field.')
    if rules.across_corpora and len(np.unique(documents["side"])) < 2:
        reasons = "; ".join(f"{reason}: {count:,}" for reason, count in dropped.items() if count)
        raise InputError(f"--against needs two sides, and one has no document left ({reasons}).")
    if rules.different_outlets and len(np.unique(documents["source_id"])) < 2:
        raise InputError(
            "--different-outlets needs two outlets, and all the documents have one source. "
            'Give them an "outlet" or a "url" field, or put each outlet in its own file.'
        )
    task.write("catalogue", tables.CATALOGUE, documents)
    return {"dropped": dropped}

"""The tasks that read files, and turn their records into plain documents."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from parejas.corpus.documents import Document, read_documents, rendered
from parejas.corpus.formats.records import PLAIN, Piece
from parejas.corpus.tally import Tally
from parejas.errors import InputError
from parejas.ids import source_id, text_id
from parejas.mining.restrictions import UNDATED
from parejas.stages.task import Receipt, Task
from parejas.store import tables

SHARD_CHARACTERS = 2_000_000


def read_pieces(task: Task, pieces: list[Receipt], corpus: str, fields: dict[str, str]) -> Receipt:
    tally, records = Tally(), Counter[int]()
    shard: list[tuple[int, Document]] = []
    characters = seen = 0

    def write() -> None:
        raw = any(document.markup != PLAIN for _, document in shard)
        _write_documents(task, f"{'raw' if raw else 'plain'}{len(task.files)}", shard)

    for own in task.risking(pieces, lambda own: own["path"]):
        path = task.shards.storage.local(own["staged"]) if own["staged"] else Path(own["path"])
        piece, before = Piece(path, fields, own["member"], own["part"]), tally.records
        with _shown_as(path, own["path"], tally):
            for document in task.risking(read_documents(piece, corpus, tally), _name):
                if characters >= SHARD_CHARACTERS:
                    write()
                    shard, characters = [], 0
                # One task reads a large file that has no parts, and all the workers render it.
                seen += len(document.text)
                now = own["part"] or seen < SHARD_CHARACTERS
                if kept := rendered(document, tally) if now else document:
                    shard.append((own["number"], kept))
                    characters += len(kept.text) + 50
        records[own["number"]] += tally.records - before
    write()
    return {"tally": tally.model_dump(), "records": records, "paths": [p["path"] for p in pieces]}


@contextmanager
def _shown_as(path: Path, given: str, tally: Tally) -> Iterator[None]:
    """Messages name the user's file, and not a copy of it."""
    try:
        yield
    except InputError as error:
        raise InputError(str(error).replace(str(path), given)) from None
    tally.first_broken = tally.first_broken.replace(str(path), given)
    tally.problems = [problem.replace(str(path), given) for problem in tally.problems]


def document_name(source: str, record: str, id: int) -> str:
    return f"{source}, record {record} (document {id:016x})"


def _name(document: Document) -> str:
    return document_name(document.source, document.record, _id(document))


def render_shard(task: Task, file: str) -> Receipt:
    tally = Tally()
    rows = task.shards.table(file).to_pylist()
    raw = [(row["input"], Document(*map(row.get, Document._fields))) for row in rows]
    risked = task.risking(raw, lambda numbered: _name(numbered[1]))
    plain = [(number, done) for number, document in risked if (done := rendered(document, tally))]
    _write_documents(task, "read", plain)
    return {"tally": tally.model_dump()}


def _write_documents(task: Task, label: str, numbered: Iterable[tuple[int, Document]]) -> None:
    rows = [
        document._asdict()
        | {
            "id": _id(document),
            "key": _key(document),
            "source_id": source_id(document.source),
            "day": document.date.toordinal() if document.date else UNDATED,
            "input": number,
        }
        for number, document in numbered
    ]
    task.write(tables.READ, pa.Table.from_pylist(rows, tables.READ.schema), label)


def _id(document: Document) -> int:
    """The user's own id is left out of ours, because such ids restart in every file."""
    return text_id(json.dumps([document.source, document.url, str(document.date), document.text]))


def _key(document: Document) -> int:
    """What the versions of one document share. A wiki page keeps its id when it is renamed."""
    if document.page_id is not None:
        return text_id(f"{document.source} {document.page_id}")
    return text_id(document.url) if document.url else 0

"""Read: from the user's files to shards of documents."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from parejas.corpus.documents import Document, read_documents, rendered
from parejas.corpus.formats import format_of
from parejas.corpus.formats.records import PLAIN, Piece
from parejas.corpus.tally import Tally
from parejas.ids import source_id, text_id
from parejas.mining.restrictions import AGAINST, MAIN, UNDATED
from parejas.stages.catalogue import list_documents
from parejas.stages.inputs import Checked
from parejas.stages.job import Job
from parejas.stages.task import Receipt, Task
from parejas.store import tables

SHARD_CHARACTERS = 2_000_000
TASK_BYTES = 2_000_000
TASK_FILES = 1000


@dataclass(frozen=True)
class Documents:
    files: list[str]
    catalogue: str
    records: int
    dropped: Counter[str]
    unread_dates: int
    problems: list[str]


def read(job: Job) -> Documents:
    plans = [(n, plan) for n, corpus in enumerate(job.corpora) for plan in _plans(corpus)]
    receipts = job.map(read_pieces, (plan for _, plan in plans), fields=job.settings.fields())
    tallies = [_ignored(checked) for checked in job.corpora]
    shards: list[Receipt] = []
    raw: list[Receipt] = []
    for (number, _), receipt in zip(plans, receipts, strict=True):
        tallies[number].add(Tally(**receipt["tally"]))
        side = AGAINST if job.corpora[number].against else MAIN
        for table, file in receipt["files"].items():
            shards.append({"file": file, "corpus": number, "side": side})
            raw += shards[-1:] if table.startswith("raw") else []
    for shard, receipt in zip(
        raw, job.map(render_shard, ({"file": shard["file"]} for shard in raw)), strict=True
    ):
        tallies[shard["corpus"]].add(Tally(**receipt["tally"]))
        shard["file"] = receipt["files"]["documents"]
    for checked, tally in zip(job.corpora, tallies, strict=True):
        tally.require_read(checked.corpus.given, checked.size)

    listed = job.once(list_documents, shards=shards, restrictions=job.restrictions)
    return Documents(
        files=[shard["file"] for shard in shards],
        catalogue=listed["files"]["catalogue"],
        records=sum(tally.records for tally in tallies),
        dropped=sum((tally.dropped for tally in tallies), Counter[str]())
        + Counter(listed["dropped"]),
        unread_dates=sum(tally.unread_dates for tally in tallies),
        problems=[problem for tally in tallies for problem in tally.problems],
    )


def _ignored(checked: Checked) -> Tally:
    ignored = checked.corpus.ignored
    names = ", ".join(file.name for file in ignored[:3])
    note = (
        f"{checked.corpus.given}: {len(ignored):,} files are in no corpus format, such as {names}"
    )
    return Tally(problems=[note] if ignored else [])


def _plans(checked: Checked) -> Iterator[Receipt]:
    """The arguments of each task: several small files, or a part of a large one."""
    waiting: list[Receipt] = []
    size = 0

    def plan() -> Receipt:
        return {"pieces": waiting, "corpus": checked.corpus.name}

    for number, (piece, digest) in enumerate(
        zip(checked.corpus.files, checked.digests, strict=True)
    ):
        format, whole = format_of(piece.path), piece.path.stat().st_size
        assert format
        parts = format.parts(piece.path, TASK_BYTES) if whole > TASK_BYTES else []
        for part in parts or [[]]:
            if waiting and (size >= TASK_BYTES / 2 or len(waiting) >= TASK_FILES):
                yield plan()
                waiting, size = [], 0
            own = {"path": str(piece.path), "member": piece.member, "part": part}
            waiting.append(own | {"digest": digest, "number": number})
            size += whole // max(1, len(parts))
    yield plan()


def read_pieces(task: Task, pieces: list[Receipt], corpus: str, fields: dict[str, str]) -> Receipt:
    tally = Tally()
    shard: list[tuple[int, Document]] = []
    characters = seen = 0

    def write() -> None:
        raw = any(document.markup != PLAIN for _, document in shard)
        _write_documents(task, f"{'raw' if raw else 'documents'}{len(task.files)}", shard)

    for own in pieces:
        piece = Piece(Path(own["path"]), fields, own["member"], own["part"])
        for document in read_documents(piece, corpus, tally):
            if characters >= SHARD_CHARACTERS:
                write()
                shard, characters = [], 0
            # One task reads a large file that has no parts, and all the workers render it.
            seen += len(document.text)
            now = own["part"] or seen < SHARD_CHARACTERS
            if kept := rendered(document, tally) if now else document:
                shard.append((own["number"], kept))
                characters += len(kept.text) + 50
    write()
    return {"tally": tally.model_dump()}


def render_shard(task: Task, file: str) -> Receipt:
    tally = Tally()
    rows = task.shards.table(file).to_pylist()
    raw = ((row["input"], Document(*map(row.get, Document._fields))) for row in rows)
    plain = [(number, done) for number, document in raw if (done := rendered(document, tally))]
    _write_documents(task, "documents", plain)
    return {"tally": tally.model_dump()}


def _write_documents(task: Task, table: str, numbered: Iterable[tuple[int, Document]]) -> None:
    rows = [
        document._asdict()
        | {
            # The user's own id is left out of ours, because such ids restart in every file.
            "id": text_id(
                json.dumps([document.source, document.url, str(document.date), document.text])
            ),
            "key": _key(document),
            "source_id": source_id(document.source),
            "day": document.date.toordinal() if document.date else UNDATED,
            "input": number,
        }
        for number, document in numbered
    ]
    task.write(
        table, tables.DOCUMENTS, {n: [row[n] for row in rows] for n in tables.DOCUMENTS.names}
    )


def _key(document: Document) -> int:
    """What the versions of one document share. A wiki page keeps its id when it is renamed."""
    if document.page_id is not None:
        return text_id(f"{document.source} {document.page_id}")
    return text_id(document.url) if document.url else 0

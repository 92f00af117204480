"""Read: from the files that are new to shards of documents, and the catalogue with them."""

import shutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from parejas.corpus.formats import format_of
from parejas.corpus.tally import Tally
from parejas.ids import text_id
from parejas.mining.restrictions import AGAINST, MAIN
from parejas.report.figures import Step
from parejas.stages.catalogue import NO_DATE, list_documents
from parejas.stages.inputs import Checked, InputFile
from parejas.stages.isolation import KILLER, killers_in
from parejas.stages.job import Job
from parejas.stages.reading import read_pieces, render_shard
from parejas.stages.task import Receipt
from parejas.store import tables
from parejas.store.shards import checksum

TASK_BYTES = 2_000_000
TASK_FILES = 1000
RECORDS, UNREAD_DATES = "records", "unread dates"


@dataclass(frozen=True)
class Documents:
    shards: list[str]  # of what was read
    fresh: str
    catalogue: str
    inputs: str
    live: int
    added: int
    removed: int
    undated: int  # that a window of days leaves out
    read: Counter[str]  # by the whole run, as is `dropped`
    dropped: Counter[str]
    problems: list[str]

    @property
    def step(self) -> Step:
        return Step.of(self.read[RECORDS], {**self.dropped, NO_DATE: self.undated})


def read(job: Job) -> Documents:
    inputs = job.order.inputs
    new = list(inputs.new())
    plans = list(_plans(new, job))
    receipts = job.map(read_pieces, plans, fields=job.settings.fields())
    tallies = {id(checked): _ignored(checked) for checked, _ in new}
    shards: list[str] = []
    raw: dict[int, Tally] = {}  # by position in `shards`
    records = Counter[str]()
    for plan, receipt in zip(plans, receipts, strict=True):
        tally = tallies[id(new[plan["pieces"][0]["number"]][0])]
        tally.add(_tally(receipt))
        records.update(receipt["records"])
        for label, file in receipt["files"].items():
            raw |= {len(shards): tally} if label.startswith("raw") else {}
            shards.append(file)
    done = job.map(render_shard, ({"file": shards[position]} for position in raw))
    for (position, tally), receipt in zip(raw.items(), done, strict=True):
        tally.add(_tally(receipt))
        shards[position] = receipt["files"]["read"]
    for checked in inputs.corpora:
        if (own := tallies.get(id(checked))) and (own.broken or not inputs.known):
            checked.require_read(own)

    listed = job.once(
        list_documents,
        earlier=job.earlier(tables.CATALOGUE),
        shards=shards,
        inputs=[_described(checked, file) for checked, file in new],
        misread=list(map(text_id, inputs.misread)),
        forgotten=sorted({id for ids in job.before.forgotten.values() for id in ids}),
        increment=job.number,
        restrictions=job.restrictions,
        # On other nights, later input may yet bring what the restrictions need.
        strict=not job.number or job.order.rebuilding,
    )
    rows = [row for row in inputs.known if row["digest"] not in inputs.misread]
    rows += [file.row for own in inputs.corpora for file in own.files]
    rows += [file.after_reading(records[str(number)]) for number, (_, file) in enumerate(new)]
    latest = list({row["path"]: row for row in rows}.values())
    counts = {
        RECORDS: sum(tally.records for tally in tallies.values()),
        UNREAD_DATES: sum(tally.unread_dates for tally in tallies.values()),
    }
    dropped = sum((tally.dropped for tally in tallies.values()), Counter(listed["dropped"]))
    return Documents(
        shards=shards,
        fresh=listed["files"]["fresh"],
        catalogue=listed["files"]["catalogue"],
        inputs=job.shards.write(tables.INPUTS, pa.Table.from_pylist(latest, tables.INPUTS.schema)),
        **{name: listed[name] for name in ("live", "added", "removed", "undated")},
        read=job.added_to("read", counts),
        dropped=job.added_to("documents", dropped),
        problems=[problem for tally in tallies.values() for problem in tally.problems],
    )


def _described(checked: Checked, file: InputFile) -> Receipt:
    side, content = AGAINST if checked.against else MAIN, text_id(file.row["digest"])
    return {"side": side, "origin": file.row["path"], "content": content}


def _tally(receipt: Receipt) -> Tally:
    tally = Tally(**receipt["tally"])
    for name in killers_in([receipt]):
        tally.dropped[KILLER] += 1
        tally.problems.insert(0, f"{name}: skipped, {KILLER}")
    # A file that is skipped whole counts as one record.
    tally.records += len(set(killers_in([receipt])).intersection(receipt.get("paths", [])))
    return tally


def _ignored(checked: Checked) -> Tally:
    ignored = checked.corpus.ignored
    names = ", ".join(file.name for file in ignored[:3])
    note = (
        f"{checked.corpus.given}: {len(ignored):,} files are in no corpus format, such as {names}"
    )
    return Tally(problems=[note] if ignored else [])


def _plans(new: list[tuple[Checked, InputFile]], job: Job) -> Iterator[Receipt]:
    """The arguments of each task: several small files of a corpus, or a part of a large one."""
    waiting: list[Receipt] = []
    size = 0
    for number, (checked, file) in enumerate(new):
        path, format = file.piece.path, format_of(file.piece.path)
        assert format
        parts = format.parts(path, TASK_BYTES) if file.size > TASK_BYTES else []
        own = {
            "path": str(path),
            "version": [file.row["digest"], file.row["signature"]],
            "member": file.piece.member,
            "number": number,
            "staged": job.order.remote and _staged(job, path, file.row["digest"]),
        }
        for position, part in enumerate(parts or [[]], 1):
            waiting.append(own | {"part": part})
            size += file.size // max(1, len(parts))
            last = position >= len(parts) and (
                number + 1 == len(new) or new[number + 1][0] is not checked
            )
            if last or size >= TASK_BYTES / 2 or len(waiting) >= TASK_FILES:
                yield {"pieces": waiting, "corpus": checked.corpus.name}
                waiting, size = [], 0


def _staged(job: Job, path: Path, digest: str) -> str:
    """Workers on other machines see the run, and need not see the user's files."""
    name = f"work/inputs/{digest}/{path.name}"
    if name not in job.stored or checksum(job.shards.storage.local(name)) != digest:
        partial = job.shards.storage.scratch() / digest
        job.shards.storage.take(Path(shutil.copyfile(path, partial)), name)
    return name

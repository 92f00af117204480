"""The schema of every table that a run stores. `docs/format.md` says which of them it keeps."""

from typing import NamedTuple

import pyarrow as pa

ID = pa.uint64()


class Table(NamedTuple):
    name: str
    schema: pa.Schema
    key: str = "id"  # the column that a sorted file is sorted by


def _table(name: str, key: str = "id", /, **columns: pa.DataType) -> Table:
    return Table(name, pa.schema(columns), key)


# Each file that has been read, by a hash of its path.
INPUTS = _table(
    "inputs",
    path=ID,
    digest=pa.string(),
    size=pa.int64(),
    signature=ID,  # of its size and times, which spares hashing it again
    against=pa.bool_(),
    fields=pa.string(),
    records=pa.int64(),
)

_DOCUMENT = {
    "id": ID,
    "record": pa.string(),
    "source": pa.string(),
    "url": pa.string(),
    "date": pa.date32(),
    "title": pa.string(),
    "page_id": pa.int64(),
    "revision": pa.int64(),
    "text": pa.large_string(),
}
DOCUMENTS = _table("documents", **_DOCUMENT)

_LISTED = {
    "key": ID,  # of its wiki page or its URL, else 0
    "source_id": ID,
    "day": pa.int32(),  # the date's ordinal, or UNDATED
}
# Documents in the order of their files. `markup` is empty once they are rendered, and `input` is
# the number of the file among those that the increment reads.
READ = _table("read", **_DOCUMENT, **_LISTED, markup=pa.string(), input=pa.int32())

# Every document of the run, and as a tombstone, every one that a later version has replaced.
CATALOGUE = _table(
    "catalogue",
    id=ID,
    **_LISTED,
    side=pa.uint8(),
    revision=pa.int64(),
    live=pa.bool_(),
    increment=pa.int32(),  # that added it
    # The path of the file that gave it, the digest of the last that held it, and the first's turn.
    origin=ID,
    content=ID,
    order=pa.int64(),
)

# The rows of the files of READ that the increment adds.
FRESH = _table("fresh", "file", file=pa.int32(), row=pa.int32())

# Sentences as a shard of documents gives them.
SPLIT = _table("split", id=ID, document=ID, position=pa.int32(), text=pa.large_string())
OCCURRENCES = _table("occurrences", id=ID, document=ID)
TEXTS = _table("texts", id=ID, text=pa.large_string())

# Two documents that share a sentence. It is `telling` unless an outlet repeats it.
LINKS = _table("links", first=ID, second=ID, telling=pa.bool_())
SIZES = _table("sizes", id=ID, sentences=pa.int32())

# The documents that count. An article and its syndicated copies have one story.
STORIES = _table("stories", id=ID, story=ID, sentences=pa.int32())

# Where a sentence occurs, in the terms of `parejas.mining.restrictions`.
_PLACE = {
    "document": ID,
    "source_id": ID,
    "first_day": pa.int32(),
    "last_day": pa.int32(),
    "sides": pa.uint8(),
}
PLACE = tuple(_PLACE)

# The sentences that count. One is `alone` if its earliest document has no other. `change` is
# against the increment before.
PLACES = _table("places", id=ID, story=ID, alone=pa.bool_(), change=pa.int8(), **_PLACE)
SAME, MOVED, NEW = range(3)

SENTENCES = _table(
    "sentences",
    id=ID,
    text=pa.large_string(),
    length=pa.int32(),
    key_words=pa.list_(pa.int32()),
    wording=ID,
    skeleton=ID,
    words=pa.int32(),
    signature=pa.list_(pa.uint64()),
)

# Each sketch once, in its home cell.
SKETCHES = _table(
    "sketches", "cell", cell=pa.int32(), id=ID, skeleton=ID, vector=pa.list_(pa.int8())
)
CELLS = _table("cells", centroid=pa.list_(pa.float32()))

# Row for row with a file of SKETCHES. A sentence that does not count has no `sides`.
MEMBERS = _table("members", asks=pa.bool_(), rare_words=pa.list_(pa.int32()), **_PLACE)

# The skeletons that many sentences share.
TEMPLATES = _table("templates", id=ID)

# `id` is that of the two skeletons: all the pairs of a cluster of templates share it.
NEIGHBOURS = _table("neighbours", id=ID, first=ID, second=ID, cosine=pa.float32())

# Near-copies, or two sentences of one template. They join sentences into families.
_PAIR = {"id": ID, "first": ID, "second": ID}
TWINS = _table("twins", **_PAIR)
FAMILIES = _table("families", id=ID, family=ID)

# `kind` is by wording alone, which no later input changes. `counted` marks the pairs that recall is
# about: no copies, and one for each cluster of templates.
_CANDIDATE = {**_PAIR, "kind": pa.int8(), "level": pa.int16(), "margin": pa.float32()}
CANDIDATES = _table("candidates", **_CANDIDATE, counted=pa.bool_())

# By level of promise: the share that is sampled, and what the samples have shown.
GATE = _table("gate", rate=pa.float64(), candidates=pa.int64(), scored=pa.int64(), hits=pa.int64())

_SCORE = {"score": pa.float64(), "confidence": pa.float64()}
SCORES = _table("scores", **_PAIR, kind=pa.int8(), **_SCORE)
# Pairs that reach the minimum, with the kind and the margin that today's corpus gives them.
HITS = _table("hits", **_PAIR, kind=pa.int8(), **_SCORE, now=pa.int8(), margin=pa.float32())
SEEN = _table("seen", id=ID)

# Each row that `pairs/` has ever had: a hash of it, and the increments from and until which.
HISTORY = _table("history", id=ID, row=ID, added=pa.int32(), ended=pa.int32())
OPEN = 2**31 - 1

# The split of each document, URL and sentence.
SPLITS = _table("splits", id=ID, split=pa.int8())


def _side(number: int) -> dict[str, pa.DataType]:
    return {
        f"sentence{number}_id": pa.string(),
        f"document{number}_id": pa.string(),
        f"record{number}": pa.string(),
        f"source{number}": pa.string(),
        f"url{number}": pa.string(),
        f"date{number}": pa.date32(),
        f"title{number}": pa.string(),
        f"page_id{number}": pa.int64(),
        f"revision{number}": pa.int64(),
    }


PAIRS = pa.schema(
    {
        "pair_id": pa.string(),
        "sentence1": pa.string(),
        "sentence2": pa.string(),
        "score": pa.float64(),
        "confidence": pa.float64(),
        "kind": pa.string(),
        **_side(1),
        **_side(2),
    }
)

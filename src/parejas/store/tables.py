"""The schema of every table that a run stores."""

import pyarrow as pa

ID = pa.uint64()

DOCUMENTS = pa.schema(
    {
        "id": ID,
        "record": pa.string(),
        "source": pa.string(),
        "url": pa.string(),
        "date": pa.date32(),
        "title": pa.string(),
        "page_id": pa.int64(),
        "revision": pa.int64(),
        "text": pa.large_string(),
        "markup": pa.string(),  # empty once it is rendered
        "key": ID,  # of its wiki page or its URL, else 0
        "input": pa.int32(),  # the number of its file in its corpus
        "source_id": ID,
        "day": pa.int32(),  # the date's ordinal, or UNDATED
    }
)

# The documents that count, by id, and where each is stored.
CATALOGUE = pa.schema(
    {
        "id": ID,
        "source_id": ID,
        "day": pa.int32(),
        "side": pa.uint8(),
        "file": pa.int32(),
        "row": pa.int32(),
    }
)

# Sentences as a shard of documents gives them, by id.
SPLIT = pa.schema({"id": ID, "document": ID, "position": pa.int32(), "text": pa.large_string()})

# Two documents that share a sentence. It is `telling` unless an outlet repeats it.
LINKS = pa.schema({"first": ID, "second": ID, "telling": pa.bool_()})

# Row for row with CATALOGUE. An article and its syndicated copies have one story.
STORIES = pa.schema({"id": ID, "story": ID, "sentences": pa.int32()})

# Where a sentence occurs, in the terms of `parejas.mining.restrictions`.
_PLACE = {
    "document": ID,
    "source_id": ID,
    "first_day": pa.int32(),
    "last_day": pa.int32(),
    "sides": pa.uint8(),
}
PLACE = tuple(_PLACE)

# By sentence id, and then earliest first.
OCCURRENCES = pa.schema({"id": ID, **_PLACE})

# A sentence is `alone` if its earliest document has no other.
_CONTEXT = {"story": ID, "alone": pa.bool_(), **_PLACE}
SENTENCES = pa.schema({"id": ID, "text": pa.large_string(), "length": pa.int32(), **_CONTEXT})

# Row for row with a bucket of SENTENCES, as is ROUTES.
SKETCHES = pa.schema(
    {
        "id": ID,
        "vector": pa.list_(pa.float16()),
        "key_words": pa.list_(pa.int32()),
        "length": pa.int32(),
        "wording": ID,
        "skeleton": ID,
        "words": pa.int32(),
        "signature": pa.list_(pa.uint64()),
        **_CONTEXT,
    }
)

# The skeletons that many sentences share.
TEMPLATES = pa.schema({"id": ID})

CELLS = pa.schema({"centroid": pa.list_(pa.float32()), "group": pa.int32()})

# The cells that a sketch probes, nearest first. The first is its home.
ROUTES = pa.schema({"probes": pa.list_(pa.int32())})

# What one bucket of queries found in one group of cells. `query` is a row of that bucket.
FOUND = pa.schema({"query": pa.int32(), "neighbour": ID, "skeleton": ID, "cosine": pa.float32()})

# By `id`, which is that of the two skeletons: all the pairs of a cluster of templates share it.
NEIGHBOURS = pa.schema({"id": ID, "first": ID, "second": ID, "cosine": pa.float32()})

# `counted` marks the pairs that recall is about: no copies, and one for each cluster of templates.
_PAIR = {"first": ID, "second": ID, "kind": pa.int8()}
_CANDIDATE = {**_PAIR, "level": pa.int16(), "margin": pa.float32(), "counted": pa.bool_()}
CANDIDATES = pa.schema(_CANDIDATE)

# Near-copies, or two sentences of one template. They join sentences into families.
TWINS = pa.schema({"first": ID, "second": ID})
FAMILIES = pa.schema({"id": ID, "family": ID})

_SCORE = {"score": pa.float64(), "confidence": pa.float64()}
SCORED = pa.schema({**_CANDIDATE, **_SCORE})
SELECTED = pa.schema({"id": ID, **_PAIR, **_SCORE})

# The split of each document, and of each sentence, by id.
SPLITS = pa.schema({"id": ID, "split": pa.int8()})
SHARES = pa.schema({"share": pa.float64()})

# Pairs that the user gives, and their scores, row for row.
GIVEN = pa.schema({"first": pa.large_string(), "second": pa.large_string()})
SCORES = pa.schema(_SCORE)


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

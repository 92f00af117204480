import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from parejas.ids import pair_ids, text_id
from parejas.store.atomic import whole
from parejas.store.shards import Shards, id_ranges

SCHEMA = pa.schema({"id": pa.uint64(), "text": pa.string()})
ids = st.sampled_from([0, 2**63 - 1, 2**63, 2**64 - 1]) | st.integers(0, 2**64 - 1)


@given(st.lists(ids, unique=True), st.integers(1, 5))
def test_a_shuffle_gives_each_row_to_one_bucket_where_it_is_found_again(numbers, count):
    with tempfile.TemporaryDirectory() as folder:
        shards = Shards(Path(folder))
        rows = {"id": sorted(numbers), "text": list(map(str, sorted(numbers)))}
        source = shards.write("all", SCHEMA, rows)
        buckets = [
            shards.write(str(bounds[0]), SCHEMA, shards.in_range([source], bounds))
            for bounds in id_ranges(count)
        ]
        assert sum(len(shards.table(bucket)) for bucket in buckets) == len(numbers)
        found = shards.look_up(buckets, np.array(numbers * 2, dtype=np.uint64), ["text"])
        assert found["text"].tolist() == list(map(str, numbers * 2))


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "a").write_text("old")
    with pytest.raises(ZeroDivisionError), whole(tmp_path / "a") as partial:
        partial.write_text("new")
        raise ZeroDivisionError
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"a": "old"}


def test_ids_are_part_of_the_stored_format():
    one, two = (np.array([text_id(text)], dtype=np.uint64) for text in ("año", "día"))
    assert (one[0], pair_ids(one, two)[0], pair_ids(two, one)[0]) == (
        0x34F397635D2C9EF2,
        0x1047FD72C9AA88A1,
        0x1047FD72C9AA88A1,
    )

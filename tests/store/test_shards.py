import math
import tempfile
import time
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from parejas.ids import pair_ids, text_id
from parejas.stages.segments import due_for_merging
from parejas.store.atomic import whole
from parejas.store.shards import Damaged, Shards, covering, id_ranges
from parejas.store.storage import Folder
from parejas.store.tables import TEXTS

ids = st.sampled_from([0, 2**63 - 1, 2**63, 2**64 - 1]) | st.integers(0, 2**64 - 1)


def segment(shards, numbers, count, mark=""):
    rows = {"id": sorted(numbers), "text": [f"{mark}{number}" for number in sorted(numbers)]}
    source = shards.write(TEXTS, rows)
    return [shards.write(TEXTS, shards.in_range([source], own, TEXTS)) for own in id_ranges(count)]


@given(st.sets(ids), st.sets(ids), st.integers(1, 5), st.integers(1, 5))
def test_a_shuffle_gives_each_row_to_one_bucket_and_the_newer_segment_counts(old, new, m, n):
    with tempfile.TemporaryDirectory() as folder:
        shards = Shards(Folder(Path(folder)))
        segments = [segment(shards, new, m, "new "), segment(shards, old, n)]
        assert sum(len(shards.table(bucket)) for bucket in segments[1]) == len(old)
        wanted = np.array([*old, *new], dtype=np.uint64)
        found = shards.look_up(segments, wanted, ["text"])["text"].tolist()
        assert found == [f"{'new ' * (number in new)}{number}" for number in [*old, *new]]
        assert shards.holds(segments[1:], wanted).tolist() == [x in old for x in [*old, *new]]
        for bounds in id_ranges(m):
            whole, near = segments[1], covering(segments[1], bounds)
            assert shards.in_range(near, bounds, TEXTS) == shards.in_range(whole, bounds, TEXTS)


def test_a_file_that_changes_after_it_was_read_is_damaged(tmp_path):
    shards = Shards(Folder(tmp_path))
    name = shards.write(TEXTS, {"id": [1], "text": ["uno"]})
    assert shards.columns(name)["text"] == ["uno"]
    time.sleep(0.02)  # The system's file times are that coarse.
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes().replace(b"uno", b"dos"))
    with pytest.raises(Damaged, match=name):
        shards.columns(name)


@given(st.lists(st.integers(1, 1000), max_size=400))
def test_segments_stay_few(nights):
    sizes = []
    for rows in nights:
        sizes.insert(0, rows)
        if count := due_for_merging(sizes):
            sizes[:count] = [sum(sizes[:count])]
        assert len(sizes) <= 1 + math.log(sum(sizes), 3) + 1e-9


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

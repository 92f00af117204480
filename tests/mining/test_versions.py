import itertools

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from parejas.arrays import stacked
from parejas.ids import text_id
from parejas.mining.versions import settle


class Run:
    """A document is a word such as "a2": the second version of the page a."""

    def __init__(self):
        self._turns, self._rows = itertools.count(1), []

    def read(self, **files):
        for path, text in files.items():
            words = text.split()
            hashed = {"id": words, "key": [word[0] for word in words]}
            hashed |= {"origin": [path] * len(words), "content": [text + path[-1]] * len(words)}
            own = {name: np.array(list(map(text_id, v)), np.uint64) for name, v in hashed.items()}
            same = {"order": next(self._turns), "revision": 0, "old": False, "live": True}
            own |= {name: np.full(len(words), value) for name, value in same.items()}
            self._rows.append(own | {"word": np.array(words, dtype=object)})
        rows, _ = settle(stacked(self._rows))
        self._rows = [rows | {"old": np.ones(len(rows["id"]), dtype=bool)}]
        return " ".join(sorted(rows["word"][rows["live"]]))


def test_a_correction_beats_a_file_that_has_only_grown():
    (run := Run()).read(news="a1 b1")
    assert run.read(fixes="a2", news="a1 b1 c1") == "a2 b1 c1"
    assert run.read(news="a1 b1 c1 d1") == "a2 b1 c1 d1"


def test_a_rotated_file_brings_nothing_back_when_it_is_read_again():
    (run := Run()).read(current="a1 b1")
    run.read(current="a2")
    assert run.read(rotated="a1 b1") == "a2 b1"


def test_a_new_file_or_one_written_over_takes_an_edit_back():
    (run := Run()).read(monday="a1 b1 c1")
    run.read(tuesday="a2")
    assert run.read(wednesday="a1 d1") == "a1 b1 c1 d1"
    run.read(page="e1"), run.read(page="e2")
    assert run.read(page="e1") == "a1 b1 c1 d1 e1"


def test_rows_of_one_file_that_share_a_page_all_stay_as_it_grows():
    (run := Run()).read(news="a1 a2")
    assert run.read(news="a1 a2 a3") == "a1 a2 a3"


nights = st.lists(st.sets(st.sampled_from("abcde"), min_size=1), min_size=1, max_size=6)


@given(nights, st.data())
def test_increments_agree_with_one_run_and_packing_old_files_changes_nothing(pages, data):
    files = {f"f{n}": " ".join(f"{page}{n}" for page in sorted(own)) for n, own in enumerate(pages)}
    run, whole = Run(), Run().read(**files)
    assert [run.read(**{path: text}) for path, text in files.items()][-1] == whole
    for _ in range(3):
        packed = data.draw(st.lists(st.sampled_from(list(files)), min_size=1, unique=True))
        assert run.read(archive=" ".join(files[path] for path in packed)) == whole

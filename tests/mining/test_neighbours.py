import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from parejas.arrays import rows_of, unit_rows
from parejas.mining import cells, neighbours, rare_words
from parejas.mining.neighbours import Reach
from parejas.mining.restrictions import Restrictions


def table(vectors, **columns):
    """Each row has its own document, source and skeleton, unless `columns` says otherwise."""
    own = np.arange(1, len(vectors) + 1, dtype=np.uint64)
    plain = {"id": own, "document": own, "source_id": own, "skeleton": own << 20}
    given = {name: np.array(values, dtype=np.uint64) for name, values in columns.items()}
    one_cell = {"cell": np.zeros(len(own), int), "probes": np.zeros((len(own), 1), int)}
    plain["rare_words"] = np.full((len(own), 1), -1)
    return plain | given | one_cell | {"vector": unit_rows(vectors), "sides": np.ones(len(own))}


def search(queries, members, restrictions, reach):
    rare = rare_words.still_rare((own["rare_words"] for own in members), 100)
    return neighbours.search(queries, members, rare, restrictions, reach)


def of(found, query):
    return found["neighbour"][found["query"] == query].tolist()


@given(st.integers(0, 1000), st.integers(1, 120), st.integers(1, 10), st.integers(1, 4))
def test_the_search_equals_an_exact_one_over_allowed_neighbours(seed, size, count, outlets):
    random = np.random.default_rng(seed)
    rows = table(random.normal(size=(size, 8)), source_id=random.integers(1, outlets + 1, size))
    with pytest.MonkeyPatch.context() as patch:  # so that the bars rise during the search
        for name in ("MEMBERS_AT_ONCE", "QUERIES_AT_ONCE", "PENDING"):
            patch.setattr(neighbours, name, 16)
        found = search(rows, [rows], Restrictions(different_outlets=True), Reach(count, 0, -1.01))
    cosines = rows["vector"] @ rows["vector"].T
    for query in range(size):
        allowed = cosines[query, rows["source_id"] != rows["source_id"][query]]
        got = cosines[query, np.array(of(found, query), dtype=int) - 1]
        assert got == pytest.approx(np.sort(allowed)[::-1][:count], abs=1e-5)


def two_crowds():
    """Two tight crowds of 1,500. Rows 0 and 1500 are nearer to each other than to the far crowd."""
    vectors = np.repeat(np.eye(2, 32) + 0.5 * np.eye(1, 32, 2), 1500, axis=0)
    vectors[:, 4:] = np.random.default_rng(0).normal(0, 0.005, (3000, 28))
    vectors[[0, 1500], 3] = 0.3
    return vectors, np.repeat([1, 2], 1500)


def test_neighbours_from_the_same_outlet_do_not_use_up_the_count():
    vectors, crowd = two_crowds()
    rows = table(vectors, source_id=crowd)
    assert (
        of(search(rows, [rows], Restrictions(different_outlets=True), Reach(3, 0, 0.1)), 0)[0]
        == 1501
    )


def test_a_large_template_does_not_use_up_the_count():
    vectors, crowd = two_crowds()
    rows = table(vectors, skeleton=crowd << 20)
    found = search(rows, [rows], Restrictions(), Reach(3, 3, 0.1))
    assert 1501 in of(found, 0)
    assert len(found["query"]) <= 6 * 3000


def clustered(size):
    random = np.random.default_rng(1)
    centres = random.normal(size=(size // 4, 24))
    return unit_rows(np.repeat(centres, 4, axis=0) + random.normal(0, 0.3, (size, 24)))


def test_cells_in_several_files_find_what_an_exact_search_does():
    rows, reach = table(clustered(12_000)), Reach(3, 3, 0.3)
    exact = search(rows, [rows], Restrictions(), reach)
    centroids = cells.train_cells(rows["vector"], cells.cell_count(12_000))
    rows["probes"] = cells.probes(rows["vector"], centroids)
    rows["cell"] = rows["probes"][:, 0]
    segments = [rows_of(rows, slice(start, None, 3)) for start in range(3)]
    files = [rows_of(own, np.argsort(own["cell"])) for own in segments]
    wanted, got = (
        set(zip(f["query"], f["neighbour"], strict=True))
        for f in (exact, search(rows, files, Restrictions(), reach))
    )
    assert len(wanted & got) / len(wanted) > 0.99


@given(st.integers(0, 1000), st.integers(2, 150), st.integers(1, 10), st.integers(1, 3))
def test_neighbours_are_in_probed_cells_or_share_a_word_that_few_have(seed, size, count, files):
    random = np.random.default_rng(seed)
    rows = table(random.normal(size=(size, 8)))
    rows["cell"], rows["probes"] = (
        np.sort(random.integers(9, size=size)),
        np.c_[np.arange(size) % 9],
    )
    rows["rare_words"] = words = np.array([random.permutation(30)[:2] - 1 for _ in range(size)])
    members = [rows_of(rows, slice(start, None, files)) for start in range(files)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rare_words, "MOST_SENTENCES", 6)
        patch.setattr(rare_words, "QUERIES_AT_ONCE", 16)
        patch.setattr(neighbours, "PENDING", 16)
        found = search(rows, members, Restrictions(), Reach(count, 0, 0.1, 0.4))
    cosines = rows["vector"] @ rows["vector"].T - 2 * np.eye(size)
    for query, own in enumerate(cosines):
        rare = [word for word in words[query] if word >= 0 and (words == word).sum() <= 6]
        met = np.isin(words, rare).any(axis=1) & (own > 0.1)
        met |= (rows["cell"] == rows["probes"][query]) & (own > 0.4)
        assert of(found, query) == rows["id"][met][np.argsort(-own[met])][:count].tolist()


def test_a_sentence_that_no_longer_counts_is_no_neighbour():
    rows = table(np.eye(1, 8) + np.eye(3, 8, 1) * [[0], [0.1], [0.2]])
    dead = rows | {"sides": np.array([1, 0, 1])}
    assert of(search(rows, [dead], Restrictions(), Reach(1, 0, 0)), 0) == [3]


def test_an_oversized_cell_is_split(monkeypatch):
    random = np.random.default_rng(2)
    crowd = np.eye(1, 24) + random.normal(0, 0.001, (1500, 24))
    sample = unit_rows(np.vstack([clustered(6000), crowd]))

    def largest():
        return np.bincount(cells.probes(sample, cells.train_cells(sample, 100))[:, 0]).max()

    monkeypatch.setattr(cells, "OVERSIZED", 1.3)
    split = largest()
    monkeypatch.setattr(cells, "OVERSIZED", 1000)
    assert split < largest()

from hypothesis import example, given
from hypothesis import strategies as st

from parejas.evaluation.columns import Table
from parejas.evaluation.problems import Problems
from parejas.evaluation.rows import RowFile

CELLS = st.sampled_from(
    ["a", " ñ ", "NA", "007", "l'o", "#", "\\", "x\u2028y"] * 3 + ["", "'=1", '"b"']
)
ROWS = st.lists(CELLS, min_size=2, max_size=2)


@given(st.lists(ROWS | st.lists(CELLS, max_size=3), max_size=3), st.sampled_from("\t;"))
@example([["item", "label"], ["a", "b"]], ";")
@example([[], ["a", "b"]], "\t")
def test_whole_columns_are_the_rows_one_by_one(tmp_path_factory, rows, separator):
    file = tmp_path_factory.getbasetemp() / ("columns.tsv" if separator == "\t" else "columns.csv")
    lines = map(separator.join, [["Votos"], ["item", "label"], [], ["1", "2"], *rows])
    file.write_text("\r\n".join(lines), "utf-8-sig", newline="")
    table, own, other = Table(RowFile(file), lambda names: "item" in names), Problems(), Problems()
    columns, where = table.columns({0, 1, None}, own)
    expected = list(table.filled_rows(other))
    for key, column in columns.items():
        assert column.tolist() == [cells.get(key, "") for _, cells in expected]
    assert list(map(where, range(len(expected)))) == [table.rows.where(row) for row, _ in expected]
    assert own == other

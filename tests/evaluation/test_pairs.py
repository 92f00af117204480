import csv
import io
import json
import unicodedata

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

import parejas
from parejas.corpus.cleaning import normalise
from parejas.evaluation.pairs import PairFile
from parejas.evaluation.rows import RowFile
from tests.support import FIRE, PRICES, TRAIN, write_jsonl

PAIRS = [FIRE, (f'"{TRAIN[0]}', f'Dijo: "{TRAIN[1]}"'), PRICES]
CLEAN = "".join(f"{a}\t{b}\n" for a, b in PAIRS)


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def numbered(header, **dialect):
    return table([header, *((n, *pair, "El Diario") for n, pair in enumerate(PAIRS))], **dialect)


def read(path, content, columns=()):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(PairFile(RowFile(path), columns).pairs())


SAVED = {
    "bom.txt": CLEAN.encode("utf-8-sig"),
    "windows.txt": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "utf16.txt": CLEAN.encode("utf-16"),
    "decomposed.txt": unicodedata.normalize("NFD", CLEAN),
    "separators.txt": CLEAN.replace(" el ", "\u2028el\x85"),
    "heading.txt": f"Pares de enero\n\nOración 1\tOración 2\n{CLEAN}\n\n",
    "empty-rows.txt": CLEAN.replace("\n", "\t\t\n\t\n"),
    "extra.txt": "".join(f"{n}\t{a}\t{b}\t3,5\tnota\n" for n, (a, b) in enumerate(PAIRS)),
    "excel.txt": table(PAIRS, delimiter="\t"),
    "all-quoted.tsv": table(PAIRS, delimiter="\t", quoting=csv.QUOTE_ALL),
    "pandas.csv": table([("", 0, 1), *((n, *pair) for n, pair in enumerate(PAIRS))]),
    "ended.csv": table([("s1", "s2"), *((*pair, "") for pair in PAIRS)]),
    "bare.csv": table(PAIRS),
    "semicolons.csv": "sep=;\n" + numbered(["id", "FRASE_A", "FRASE_B", "medio"], delimiter=";"),
    "own-names.csv": "Pares,,,\n" + numbered(["n", "titular viejo", "titular nuevo", "medio"]),
    "own-names.jsonl": "\n".join(json.dumps({"id": 1, "x": a, "y": b}) for a, b in PAIRS),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_pairs(tmp_path, name):
    assert read(tmp_path / name, SAVED[name]) == PAIRS


@given(
    st.lists(
        st.tuples(
            *[st.text('ab ,;"\n.', min_size=1).map(lambda t: f"El {t.replace(',', ', ')} fin.")] * 2
        ),
        min_size=1,
    )
)
def test_any_csv_gives_its_pairs(tmp_path_factory, pairs):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    found = read(path, table([("sentence1", "sentence2"), *pairs]))
    assert found == [tuple(map(normalise, pair)) for pair in pairs]


def test_three_columns_of_sentences_need_a_choice(tmp_path):
    content = table([("a", "b", "c"), (*FIRE, TRAIN[0]), (*PRICES, TRAIN[1])])
    with pytest.raises(parejas.InputError, match=r"--columns. It has: a \| b \| c"):
        read(tmp_path / "a.csv", content)
    for columns in (["C", "a"], ["3", "1"]):
        assert read(tmp_path / "a.csv", content, columns)[0] == (TRAIN[0], FIRE[0])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", 's1,s2\nuno,dos\n"tres,cuatro\ncinco,seis\n', "line 3: not valid CSV"),
        ("a.csv", "s1,s2\nuno,dos\ntres, y más,cuatro\n", "line 3: 3 cells under a header"),
        ("a.csv", "s1,s2,nota\nuno,dos,\ntres, y más,cuatro,\n", "line 3: 4 cells under a header"),
        (
            "a.csv",
            's1,s2,nota\na,b,"ver\nc,d,sí\ne,f,de 5"\n',
            "line 2: .* takes in the rows below",
        ),
        ("a.csv", "id,s2\n1,uno\n2,dos\n3,tres\n", "cannot tell which columns"),
        ("a.csv", "s1,s2\n", "a header and no pair"),
        ("a.jsonl", '{"s1": "a", "s2": "b"}\n{"s1": "a"}', 'line 2: no "s2" field'),
        ("a.jsonl", '{"s1": "a", "s2": "b"}\n{"s1"', "line 2: not valid JSON"),
        ("a.txt", "uno;dos\ntres;cuatro\n", "line 1: .* separated by tabs"),
        ("a.parquet", "no", "cannot be read as Parquet"),
        ("a.xlsx", "no", "Save the sheet as CSV"),
    ],
)
def test_a_bad_row_is_named(tmp_path, name, content, message):
    with pytest.raises(parejas.InputError, match=message):
        read(tmp_path / name, content)


def test_a_score_field_far_down_a_file_is_kept(tmp_path):
    records = [{"s1": "a", "s2": "b"}] * 300 + [{"s1": "a", "s2": "a", "score": 1.25}]
    [out] = parejas.score_files(
        write_jsonl(tmp_path / "a.jsonl", records), tmp_path, scorers="lexical"
    )
    last = json.loads(out.read_text().splitlines()[-1])
    assert (last["score"], last["parejas_score"]) == (1.25, 4)


@pytest.mark.parametrize("pair", [("¿Sí?", "¡No!"), ("Él sí", "Él no")])
def test_a_very_short_windows_file(tmp_path, pair):
    assert read(tmp_path / "a.txt", "\t".join(pair).encode("cp1252")) == [pair]


def test_a_heading_keeps_its_lines_in_the_output_and_is_shown(tmp_path, capsys):
    (tmp_path / "a.txt").write_text(SAVED["heading.txt"], "utf-8")
    [answers] = parejas.score_files(tmp_path / "a.txt", tmp_path, scorers="lexical")
    assert [bool(line) for line in answers.read_text().splitlines()] == [0, 0, 0, 1, 1, 1, 0, 0]
    assert "line 3 is taken for a header" in capsys.readouterr().err


def test_tables_keep_their_other_columns_and_formulas_stay_text(tmp_path):
    [(score, confidence)] = parejas.score([FIRE], scorer="lexical")
    (tmp_path / "a.csv").write_text(table([("s1", "s2", "x", "y"), (*FIRE, "=1+1", "-5")]), "utf-8")
    columns = {"s1": FIRE[:1], "s2": FIRE[1:], "tags": [["a"]], "n": pa.array([1], pa.int8())}
    pq.write_table(pa.table(columns), tmp_path / "b.parquet")
    text, parquet = parejas.score_files(sorted(tmp_path.iterdir()), tmp_path, scorers="lexical")
    rows = list(csv.reader(text.read_text("utf-8").splitlines()))
    assert rows[1] == [*FIRE, "'=1+1", "-5", f"{score:.3f}", f"{confidence:.0f}"]
    assert pq.read_table(parquet) == pa.table(
        columns | {"score": [score], "confidence": [confidence]}
    )

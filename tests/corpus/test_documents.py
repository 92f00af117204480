import json
from datetime import date

import pytest
from xopen import xopen

import parejas
from parejas import InputError
from parejas.corpus import text as text_files
from tests.support import EXAMPLE, FIRE, read, read_counted, write_jsonl

GOOD = json.dumps({"text": FIRE[0]})


@pytest.mark.parametrize(
    ("name", "encoding", "ending"),
    [
        ("a.jsonl", "utf-8-sig", "\r\n"),
        ("a.JSONL", "utf-16", "\r\n\r\n"),
        ("a.ndjson", "cp1252", "\n"),
        ("a.jsonl.gz", "utf-8", "\r"),
        ("a.jsonl.bz2", "utf-8", "\n \n"),
        ("a.jsonl.xz", "cp1252", "\n"),
        ("a [1].jsonl.zst", "utf-8", "\n"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, name, encoding, ending):
    with xopen(tmp_path / name, "wb", threads=0) as file:
        file.write(EXAMPLE.read_text("utf-8").replace("\n", ending).encode(encoding))
    assert read(tmp_path / name) == read(EXAMPLE)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_file_larger_than_the_sample_for_its_encoding(tmp_path, encoding):
    (tmp_path / "a.jsonl").write_bytes((EXAMPLE.read_text("utf-8") * 40).encode(encoding))
    assert read(tmp_path / "a.jsonl") == read(EXAMPLE) * 40


def test_field_names_in_any_case(tmp_path):
    record = {"ID": 7, " Cuerpo": "hola", "Outlet": "El Valle", "URL": "u", "Date": "5/1/2024"}
    [document] = read(write_jsonl(tmp_path / "a.jsonl", [record]))
    assert (*document[:4], document.text) == ("7", "El Valle", "u", date(2024, 1, 5), "hola")


def test_the_source_is_the_outlet_then_the_host_then_the_name_of_the_file(tmp_path):
    url = "https://www.Costa.example.org:8080/a"
    records = [{"outlet": "valle", "url": url}, {"url": url}, {"url": "http://["}, {"outlet": None}]
    path = write_jsonl(tmp_path / "prensa.jsonl", [r | {"text": "hola"} for r in records])
    assert [d.source for d in read(path)] == ["valle", "costa.example.org", "prensa", "prensa"]


def test_each_line_of_plain_text_is_a_document(tmp_path):
    (tmp_path / "a.txt").write_text("Uno dos.\n\nTres cuatro.\n")
    assert [(d.record, d.text) for d in read(tmp_path / "a.txt")] == [
        ("1", "Uno dos."),
        ("3", "Tres cuatro."),
    ]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (b'{"text": "sin cerrar', "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b"[1]", "not a JSON object"),
        (b'{"nota": "hola"}', "no text field"),
        (b'{"text": 3}', "text that is not a string"),
        (b'{"text": "caf\xe9"}', "bytes in another encoding"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_record_is_skipped_counted_and_shown(tmp_path, line, reason):
    (path := tmp_path / "a.jsonl").write_bytes(line + b"\n" + EXAMPLE.read_bytes())
    documents, tally = read_counted(path)
    assert documents == read(EXAMPLE)
    assert tally.dropped == {reason: 1}
    assert tally.problems[0].startswith(f"{path}, line 1: skipped, {reason}")


def test_half_a_character_in_json_does_not_stop_the_file(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "hola \\ud83d", "outlet": "a\\ud83d"}')
    assert [(d.text, d.source) for d in read(tmp_path / "a.jsonl")] == [("hola ", "a")]


def test_a_date_that_cannot_be_read_is_counted_and_the_document_kept(tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", [{"text": "a", "date": "ayer"}])
    [document], tally = read_counted(path)
    assert document.date is None
    assert tally.unread_dates == 1


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", "\n\n", "is empty"),
        ("a.jsonl", '{"text": null}', "is empty"),
        ("a.jsonl", '{"id": 1, "nota": "x"}', "line 1: no field .* It has: id, nota"),
        ("a.csv", "body,texto\nuno dos,tres cuatro", "could be in body or texto"),
        ("a.xlsx", "text\nhola", "cannot be read as a workbook"),
        ("a.parquet", "text\nhola", "cannot be read as Parquet"),
        ("a.xml", "<rss></rss>", "not a MediaWiki dump"),
        ("a.jsonl", f"{GOOD}\nroto\n" * 30, "line 2: not valid JSON.*too many to skip"),
        ("a.jsonl", json.dumps({"text": FIRE[0], "date": "11/25/2023"}), "line 1: .*month first"),
        ("a.docx", "hola", "not in a format"),
        ("a.jsonl.gz", GOOD * 9 + "\n", "no usable record"),
    ],
)
def test_a_file_that_cannot_be_mined_is_refused_with_its_cause(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        list(parejas.sentences(tmp_path / name, progress=False))


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_a_truncated_download_is_not_taken_for_a_shorter_corpus(tmp_path, suffix):
    with xopen(path := tmp_path / f"a.jsonl.{suffix}", "wb", threads=0) as file:
        file.write(EXAMPLE.read_bytes() * 60)
    path.write_bytes(path.read_bytes()[:-30])
    documents, tally = read_counted(path)
    assert documents == (read(EXAMPLE) * 60)[: len(documents)]
    assert tally.dropped == {"the rest of a damaged file": 1}
    assert "cut short" in tally.problems[0]


def test_a_line_past_the_limit_costs_only_itself(tmp_path):
    (tmp_path / "a.txt").write_text("corta\n" + "a" * (text_files.MAX_LINE + 1) + "\notra")
    documents, tally = read_counted(tmp_path / "a.txt")
    assert [document.text for document in documents] == ["corta", "otra"]
    assert "line 2: skipped, a record of more than" in tally.problems[0]


@pytest.mark.parametrize(("last", "doubts"), [("05/06/2024", 1), ("25/06/2024", 0)])
def test_an_order_of_dates_that_nothing_proves_is_shown(tmp_path, last, doubts):
    records = [{"text": "Una frase.", "date": day} for day in ("03/06/2024", last)]
    documents, tally = read_counted(write_jsonl(tmp_path / "a.jsonl", records))
    assert [document.date.month for document in documents] == [6, 6]
    assert sum("day first" in problem for problem in tally.problems) == doubts

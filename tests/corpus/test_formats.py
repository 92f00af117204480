import csv
import gzip
import io
import json
import textwrap

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

import parejas
from tests.support import EXAMPLE, FIRE, PRICES, TRAIN, read, read_counted, sentences_in, web_page

RECORDS = [json.loads(line) for line in EXAMPLE.read_text("utf-8").splitlines()]
HEADER = {"id": "ID", "outlet": "Medio", "url": "Enlace", "date": "Fecha", "text": "Cuerpo"}
ROWS = [list(HEADER.values()), *([record[name] for name in HEADER] for record in RECORDS)]
PARAGRAPHS = [" ".join(pair) for pair in (FIRE, TRAIN, PRICES)]


def facts(path):
    return [(*document[:4], document.text) for document in read(path)]


@pytest.mark.parametrize(
    ("name", "separator", "encoding"),
    [("a.csv", ",", "utf-8"), ("a.csv", ";", "cp1252"), ("a.tsv", "\t", "utf-16")],
)
def test_a_table_under_a_title_with_empty_rows(tmp_path, name, separator, encoding):
    with (tmp_path / name).open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows([["Prensa local"], [], *ROWS, [""] * 5])
    assert facts(tmp_path / name) == facts(EXAMPLE)


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Prensa local"], [], *ROWS]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert facts(tmp_path / "a.xlsx") == facts(EXAMPLE)


@pytest.mark.parametrize("content", [RECORDS, {"total": 21, "articles": RECORDS}])
def test_a_json_array(tmp_path, content):
    (tmp_path / "a.json").write_text(json.dumps(content, indent=2))
    assert facts(tmp_path / "a.json") == facts(EXAMPLE)


def test_parquet_and_the_layout_of_wikimedia(tmp_path):
    pq.write_table(pa.Table.from_pylist(RECORDS), tmp_path / "a.parquet", row_group_size=5)
    assert facts(tmp_path / "a.parquet") == facts(EXAMPLE)
    page = {"id": "7", "url": "https://es.wikipedia.org/wiki/A", "title": "A", "text": FIRE[0]}
    pages = [page, page | {"id": "8", "title": "A (desambiguación)"}]
    pq.write_table(pa.Table.from_pylist(pages), tmp_path / "b.parquet")
    [document], tally = read_counted(tmp_path / "b.parquet")
    assert (document.page_id, document.title, document.source) == (7, "A", "es.wikipedia.org")
    assert tally.dropped == {"a disambiguation page": 1}


def test_a_row_with_a_stray_quotation_mark_costs_only_itself(tmp_path):
    (tmp_path / "a.csv").write_text(
        f'id,text\n1,{FIRE[0]}\n2,"sin, cerrar\n3,{TRAIN[0]}\n', "utf-8"
    )
    documents, tally = read_counted(tmp_path / "a.csv")
    assert [document.record for document in documents] == ["1", "3"]
    assert "line 3" in tally.problems[0]


def test_a_folder_and_a_glob_have_a_document_in_each_file(tmp_path):
    (tmp_path / "a.txt").write_text("\n".join(TRAIN), "utf-8")
    (tmp_path / "b").mkdir()
    (tmp_path / "b/c.html").write_text(web_page(*PARAGRAPHS, "Lea también: Otra cosa."), "utf-8")
    (tmp_path / "b/logo.png").touch()
    text, page = read(tmp_path)
    assert sentences_in(text.text) == list(TRAIN)
    assert page.text.splitlines() == PARAGRAPHS
    assert [document.text for document in read(tmp_path / "**/*.html")] == [page.text]


def test_a_web_archive(tmp_path):
    with (tmp_path / "a.warc.gz").open("wb") as file:
        writer = WARCWriter(file)
        for status in ("200 OK", "404 Not Found"):
            headers = StatusAndHeaders(status, [("Content-Type", "text/html")], "HTTP/1.1")
            body = io.BytesIO(web_page(*PARAGRAPHS).encode())
            url = "https://valle.example.org/1"
            writer.write_record(
                writer.create_warc_record(url, "response", body, http_headers=headers)
            )
    [document], tally = read_counted(tmp_path / "a.warc.gz")
    assert (document.source, document.text.splitlines()) == ("valle.example.org", PARAGRAPHS)
    assert tally.dropped == {"an HTTP error or redirect": 1}


def test_every_real_file_is_read_with_no_settings(data):
    folders = ["formats", "formats/html", "wikipedia"]
    files = [file for folder in folders for file in (data / folder).glob("*.*")]
    others = ("expected", "wikitext-50", "index")
    for file in (f for f in files if not any(part in f.name for part in others)):
        documents, tally = read_counted(file)
        assert not tally.broken, file
        assert documents or file.name == "disambiguation.xml"
    assert len(list(parejas.sentences(data / "formats/news-cp1252.csv", progress=False))) > 20


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", "\n".join(json.dumps({"articles": [record]}) for record in RECORDS)),
        ("a.json", json.dumps({"articles": RECORDS[:3], "tags": ["a"], "news": RECORDS[3:]})),
        ("a.jsonl", json.dumps(RECORDS, indent=1)),
    ],
    ids=["pages", "two arrays", "misnamed"],
)
def test_every_array_of_a_file_is_read(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert facts(tmp_path / name) == facts(EXAMPLE)


def test_parquet_that_was_compressed_afterwards(tmp_path):
    pq.write_table(pa.Table.from_pylist(RECORDS), tmp_path / "a.parquet.gz", compression="gzip")
    (tmp_path / "b.parquet.gz").write_bytes(gzip.compress((tmp_path / "a.parquet.gz").read_bytes()))
    assert facts(tmp_path / "a.parquet.gz") == facts(tmp_path / "b.parquet.gz") == facts(EXAMPLE)


def test_wrapped_lines_of_plain_text_are_one_document(tmp_path):
    (tmp_path / "a.txt").write_text(f"{textwrap.fill(FIRE[1], 50)}\n{TRAIN[0]}", "utf-8")
    assert [(d.record, d.text) for d in read(tmp_path / "a.txt")] == [
        ("1", FIRE[1]),
        ("3", TRAIN[0]),
    ]


def test_a_sheet_of_articles_under_another_name_is_not_passed_over(tmp_path):
    book = openpyxl.Workbook()
    other = book.create_sheet("Otra")
    for sheet, name in ((book.active, "texto"), (other, "nota")):
        for text in (name, *PARAGRAPHS):
            sheet.append([text])
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(parejas.InputError, match=r"sheet Otra.*It has: nota"):
        read(tmp_path / "a.xlsx")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_page_that_declares_no_encoding(tmp_path, encoding):
    page = web_page(*PARAGRAPHS).replace('<meta charset="utf-8">', "")
    (tmp_path / "a.html").write_text(page, encoding)
    assert read(tmp_path / "a.html")[0].text.splitlines() == PARAGRAPHS

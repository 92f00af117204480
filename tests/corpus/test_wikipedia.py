import bz2
from xml.sax.saxutils import escape

import pytest

from parejas.corpus.documents import read_documents
from parejas.corpus.formats import dump
from parejas.corpus.formats.records import Piece
from parejas.corpus.tally import Tally
from tests.support import FIRE, cases, read, read_counted, sentences_in

HEAD = (
    "<mediawiki><siteinfo><base>https://es.wikipedia.org/wiki/Portada</base><namespaces>"
    '<namespace key="2">Usuario</namespace></namespaces></siteinfo>'
)


def page(text, title="Río Ebro", number=1, namespace="<ns>0</ns>"):
    return (
        f"<page><title>{title}</title>{namespace}<id>{number}</id>"
        f"<revision><id>9{number}</id><text>{escape(text)}</text></revision></page>"
    )


def write_dump(folder, *pages):
    (folder / "a.xml").write_text(f"{HEAD}{''.join(pages)}</mediawiki>", "utf-8")
    return folder / "a.xml"


@pytest.mark.parametrize("case", cases("wikitext.jsonl"), ids=lambda case: case["why"])
def test_hard_cases(tmp_path, case):
    documents = read(write_dump(tmp_path, page(case["wikitext"])))
    assert [s for document in documents for s in sentences_in(document.text)] == case["sentences"]


@pytest.mark.parametrize(
    "markup",
    [
        "{{Ficha de río\n| foto = [[Archivo:a.jpg|20px]]\n| largo = {{unidad|9|km}}\n}}",
        '{| class="wikitable"\n|-\n| Una celda con toda una frase.\n|}',
        "<!-- Una nota para otros editores. -->",
        "El valle tiene {{población|Lugo}} habitantes en verano.",
    ],
)
def test_what_is_not_whole_prose_leaves_nothing(tmp_path, markup):
    [document] = read(write_dump(tmp_path, page(f"{markup}\n{FIRE[0]}")))
    assert sentences_in(document.text) == [FIRE[0]]


def test_articles_keep_their_credit_and_other_pages_are_counted(tmp_path):
    pages = [
        page(FIRE[0]),
        page("#REDIRECT [[A]]"),
        page("{{desambiguación}}"),
        page(FIRE[0], namespace="<ns>2</ns>"),
        page(FIRE[0], "Usuario:A", namespace=""),
        page(FIRE[0], "Rota").replace("</revision>", ""),
    ]
    [document], tally = read_counted(write_dump(tmp_path, *pages))
    assert (document.title, document.page_id, document.revision) == ("Río Ebro", 1, 91)
    assert document.url == "https://es.wikipedia.org/wiki/R%C3%ADo_Ebro"
    assert tally.dropped == {
        "a redirect": 1,
        "a disambiguation page": 1,
        "not an article: another namespace": 2,
        "a corrupt page": 1,
    }
    assert 'the page "Rota"' in tally.problems[0]


def test_the_parts_of_a_multistream_dump_hold_each_page_once_and_outlive_a_bad_one(tmp_path):
    texts = [HEAD, *(page(FIRE[0], f"P{n}", n) for n in range(1, 9)), "</mediawiki>"]
    streams = [bz2.compress(text.encode()) for text in texts]
    streams[3] = streams[3][:40] + b"\0" * 20 + streams[3][60:]
    (path := tmp_path / "a-multistream.xml.bz2").write_bytes(b"".join(streams))
    index = "".join(f"{len(b''.join(streams[:n]))}:{n}:P{n}\n" for n in range(1, 9))
    (tmp_path / "a-multistream-index.txt.bz2").write_bytes(bz2.compress(index.encode()))

    parts, tally = dump.parts(path, 500), Tally()
    assert len(parts) > 2
    found = [d.page_id for part in parts for d in read_documents(Piece(path, part=part), "", tally)]
    assert found == [1, 2, 4, 5, 6, 7, 8]
    assert tally.dropped == {"the rest of a damaged file": 1}


@pytest.mark.parametrize("damaged", [0, 1, 2])
def test_a_page_that_lost_its_start_costs_only_itself(tmp_path, damaged):
    pages = [page(f"Texto {n}.", f"P{n}", n) for n in range(3)]
    pages[damaged] = pages[damaged].replace("<page>", "<pa#e>")
    documents, tally = read_counted(write_dump(tmp_path, *pages))
    expected = [(f"P{n}", f"Texto {n}.") for n in range(3) if n != damaged]
    assert [(document.title, document.text) for document in documents] == expected
    assert f'the page "P{damaged}"' in tally.problems[0]

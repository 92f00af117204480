import hashlib

import pytest

import parejas
from tests.support import EXAMPLE, command, serving

NAME = "eswiki-20261201-pages-articles-multistream.xml.bz2"
CONTENT = bytes(range(256)) * 400


def mirror(answer):
    sums = f"{hashlib.sha1(CONTENT).hexdigest()}  {NAME}\n"
    folder = "/eswiki/20261201"
    return serving({f"{folder}/eswiki-20261201-sha1sums.txt": sums, f"{folder}/{NAME}": answer})


def test_a_broken_download_resumes_and_a_whole_one_is_not_fetched_again(tmp_path):
    def answer(request):
        if request.headers["Range"] == "bytes=1000-":
            return 206, {"Content-Range": "bytes 1000-102399/102400"}, CONTENT[1000:]
        return 200, {"Content-Length": len(CONTENT)}, CONTENT[:1000]

    with mirror(answer) as server:
        options = "--out", tmp_path, "--mirror", server.url, "--contact", "a@example.org"
        for day in ("2026-12-01", "20261201"):
            assert command("download", day, *options).stdout == f"{tmp_path / NAME}\n"
    assert (tmp_path / NAME).read_bytes() == CONTENT
    assert sum(path.endswith(NAME) for path in server.paths()) == 2
    assert all(h["User-Agent"].startswith("parejas/") for _, h in server.requests)
    assert all("a@example.org" in h["User-Agent"] for _, h in server.requests)


@pytest.mark.parametrize(("day", "message"), [("2026-12-01", "checksum"), ("2026-12-02", "404")])
def test_a_wrong_or_missing_dump_leaves_no_file(tmp_path, day, message):
    with mirror(CONTENT[::-1]) as server, pytest.raises(parejas.ParejasError, match=message):
        parejas.download(day, tmp_path, contact="a@example.org", mirror=server.url)
    assert not list(tmp_path.glob("*.bz2")) + list(tmp_path.glob(".*.partial"))


def test_a_corpus_by_url_whose_secrets_stay_out_of_messages(tmp_path, monkeypatch):
    monkeypatch.setenv("PAREJAS_CACHE", str(tmp_path))
    with serving({"/a.jsonl?key=s3cret": EXAMPLE.read_bytes()}) as server:
        found = list(parejas.sentences(f"{server.url}/a.jsonl?key=s3cret"))
        with pytest.raises(parejas.InputError, match=r"b\.jsonl gives HTTP 404"):
            parejas.sentences(f"{server.url}/b.jsonl?key=s3cret")
    assert found == list(parejas.sentences(EXAMPLE))

"""Input past a limit is refused or skipped, under a cap on memory and on processor time."""

import gzip
import json
import resource

import pytest

from tests.corpus.test_wikipedia import HEAD, page
from tests.support import EXAMPLE, FIRE, command


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (40, 40))


def dump_with(text):
    return f"{HEAD}{page(text, 'Mala', 2)}{page(FIRE[0])}</mediawiki>".encode()


INPUTS = {
    "expansion.jsonl.gz": (
        lambda: gzip.compress((b" " * 1023 + b"\n") * 16_000) * 500,
        2,
        "expands past",
    ),
    "record.jsonl": (lambda: b"a" * 60_000_000 + b"\n" + EXAMPLE.read_bytes(), 0, "more than"),
    "nesting.json": (lambda: b'[{"text": ' + b"[" * 500_000, 2, "nested too deeply"),
    "templates.xml": (lambda: dump_with("{{a|" * 200_000), 0, "nested more than 100"),
    "unclosed.xml": (lambda: dump_with("<ref>a [http://a (b " * 50_000), 0, ""),
    "elements.html": (lambda: b"<html>" + b"<div>" * 500_000, 2, "elements"),
    "marks.jsonl": (lambda: json.dumps({"text": "A. [1 $( &a <b “" * 100_000}).encode(), 0, ""),
}


@pytest.mark.parametrize("name", INPUTS)
def test_limits(tmp_path, name):
    content, status, message = INPUTS[name]
    (tmp_path / name).write_bytes(content())
    result = command("sentences", tmp_path / name, preexec_fn=capped)
    assert result.returncode == status, result.stderr
    assert message in result.stderr

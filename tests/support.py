"""Paths and small tools that tests in several folders share."""

import csv
import json
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil
import pyarrow.parquet as pq

from parejas.corpus.documents import read_documents, rendered
from parejas.corpus.locating import locate
from parejas.corpus.sentences import sentences_of
from parejas.corpus.tally import Tally

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "examples" / "noticias.jsonl"
RELATED = ROOT / "examples" / "relaciones.tsv"
CONFLICTS = ROOT / "tests" / "cases" / "conflicts.jsonl"
DATA = ROOT.parent / "shared" / "data"
PAREJAS = str(Path(sys.executable).with_name("parejas"))

# Model-written paraphrases.
FIRE = (
    "Los bomberos controlaron el incendio del almacén durante la noche.",
    "El incendio del almacén fue controlado por los bomberos durante la noche.",
)
TRAIN = (
    "El tren llegó a la estación con veinte minutos de retraso.",
    "El tren llegó veinte minutos tarde a la estación.",
)
PRICES = (
    "El precio de la vivienda subió un cinco por ciento el año pasado.",
    "Durante el pasado año, los precios de las viviendas aumentaron un cinco por ciento.",
)


def command(*arguments, **options):
    return subprocess.run(
        [PAREJAS, *map(str, arguments)], capture_output=True, text=True, timeout=600, **options
    )


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(r, ensure_ascii=False) + "\n" for r in records), "utf-8")
    return path


def read_rows(path):
    """Of a table that parejas has written."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path, rows, **dialect):
    with path.open("w", encoding="utf-8", newline="") as file:
        tabs = {"delimiter": "\t"} if path.suffix == ".tsv" else {}
        csv.writer(file, **tabs | dialect).writerows(rows)
    return path


def read_counted(path, **fields):
    """A corpus's documents, and the tally of its records."""
    corpus, tally = locate(str(path), fields), Tally()
    raw = [d for piece in corpus.files for d in read_documents(piece, corpus.name, tally)]
    return list(filter(None, (rendered(document, tally) for document in raw))), tally


def read(path, **fields):
    return read_counted(path, **fields)[0]


def sentences_in(text, filtered=True):
    return list(sentences_of(text, Counter(), Counter(), filtered))


def web_page(*paragraphs):
    article = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return (
        '<html><head><meta charset="utf-8"><title>Noticia</title></head><body>'
        f'<nav><a href="/">Portada del diario</a></nav><article>{article}</article>'
        "<footer>Todos los derechos reservados.</footer></body></html>"
    )


@contextmanager
def serving(routes):
    """A server on loopback. A route is a body, or a function from the request to an answer."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append((self.path, self.headers))
            route = routes.get(self.path, lambda request: (404, {}, ""))
            status, headers, body = route(self) if callable(route) else (200, {}, route)
            body = body.encode() if isinstance(body, str) else body
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

        do_POST = do_GET

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        server.paths = lambda: [path for path, _ in server.requests]
        server.handle_error = lambda *arguments: None  # Clients hang up on purpose.
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield server
        finally:
            server.shutdown()


def pairs_in(run):
    return pq.read_table(run / "pairs").to_pylist()


def texts_in(run):
    return {frozenset((pair["sentence1"], pair["sentence2"])) for pair in pairs_in(run)}


def contents(folder):
    return {str(f.relative_to(folder)): f.read_bytes() for f in folder.rglob("*") if f.is_file()}


def example_records():
    return [json.loads(line) for line in EXAMPLE.read_text("utf-8").splitlines()]


def cases(name):
    return [
        json.loads(line) for line in (ROOT / "tests/cases" / name).read_text("utf-8").splitlines()
    ]


def read_until(process, start):
    """Wait for a line of its standard error."""
    said = ""
    for line in process.stderr:
        if line.startswith(start):
            return
        said += line
    raise AssertionError(f"It ended before {start!r}:\n{said}")


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def alive(processes):
    def running(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return list(filter(running, processes))

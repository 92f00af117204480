"""The share of a dump's run that reading and cleaning take, and pages a second beside a peer.

python -m benchmarks.reading [WIKIEXTRACTOR]

The dump repeats 50 real pages. Each copy has its long words shuffled, so that its sentences are
new and the rest of the run has as much to do as on a real dump. wikiextractor is under the AGPL:
install it elsewhere, and give the path of its program.
"""

import bz2
import json
import random
import re
import sys
import tempfile
from pathlib import Path
from xml.sax.saxutils import escape

from benchmarks.harness import DATA, Run, measure, mined, show

COPIES = 60
_WORD = re.compile(r"(?<= )[a-záéíóúñ]{4,}(?=[ ,.])")


def write_dump(folder: Path) -> tuple[Path, int]:
    pages = json.loads((DATA / "wikipedia/wikitext-50-pages.json").read_bytes())["query"]["pages"]
    texts = [page["revisions"][0]["slots"]["main"]["content"] for page in pages]
    words, draw = _WORD.findall(" ".join(texts)), random.Random(0).choice
    head = "<mediawiki>\n<siteinfo>\n<base>https://es.wikipedia.org/wiki/A</base>\n</siteinfo>\n"
    path, index = folder / "a-multistream.xml.bz2", []
    with path.open("wb") as file:
        file.write(bz2.compress(head.encode()))
        for start in range(0, COPIES * len(texts), 2 * len(texts)):
            stream = []
            for n, text in enumerate(texts * 2, start + 1):
                index.append(f"{file.tell()}:{n}:P{n}\n")
                stream.append(
                    f"<page>\n<title>P{n}</title>\n<ns>0</ns>\n<id>{n}</id>\n<revision>\n"
                    f"<id>{n}</id>\n<text>{escape(_WORD.sub(lambda _: draw(words), text))}</text>\n"
                    "</revision>\n</page>\n"
                )
            file.write(bz2.compress("".join(stream).encode()))
        file.write(bz2.compress(b"</mediawiki>\n"))
    (folder / "a-multistream-index.txt").write_text("".join(index))
    return path, len(index)


def reading(name: str, run: Run) -> float:
    seconds = sum(run.report["seconds"][stage] for stage in ("check", "read", "split"))
    show(f"{name}: {seconds:.1f} s of {run.seconds:.0f} s", f"{seconds / run.seconds:.1%}")
    return float(seconds)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        dump, pages = write_dump(Path(folder))
        with mined(dump) as run:
            ours = pages / reading(f"A dump of {pages:,} pages", run)
        show("Pages a second, read, rendered, split and filtered", f"{ours:.0f}")
        for peer in sys.argv[1:]:
            theirs = (
                pages / measure(peer, dump, "-o", "-", "-q", "--no-templates", "--processes", 2)[0]
            )
            show(f"wikiextractor, read and rendered: {theirs:.0f}", f"{ours / theirs:.1f}x")


if __name__ == "__main__":
    main()

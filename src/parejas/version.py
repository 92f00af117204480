import hashlib
from functools import cache
from pathlib import Path

__version__ = "0.1.0"


@cache
def build() -> str:
    """The version, and a hash of the package's files: two checkouts may share a number."""
    package, digest = Path(__file__).parent, hashlib.sha256()
    for file in sorted(package.rglob("*")):
        if file.suffix in (".py", ".json", ".npz", ".txt"):
            digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return f"{__version__}+{digest.hexdigest()[:8]}"

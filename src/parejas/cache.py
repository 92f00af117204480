"""Where parejas keeps what it can make again: exported models and an empty Prefect database."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(name: str) -> Path:
    folder = Path(os.environ.get("PAREJAS_CACHE") or user_cache_path("parejas")).absolute() / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder

"""Names the extra to install, when one of its libraries is missing."""

from collections.abc import Iterator
from contextlib import contextmanager

from parejas.errors import ParejasError

LIBRARIES = ("crowdkit", "pandas", "simplemma", "spacy", "wordfreq")


@contextmanager
def needing_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        if error.name not in LIBRARIES:
            raise
        raise ParejasError(
            f"This needs {error.name}, which comes with the extra for labelled datasets. In the "
            'folder of parejas, run: pip install ".[labels]"'
        ) from None

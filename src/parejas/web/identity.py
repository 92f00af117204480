"""How parejas names itself to a server."""

import re

import httpx

from parejas.errors import InputError
from parejas.version import __version__

ROBOT = "parejas"


def user_agent(contact: str | None) -> str:
    """In the form that Wikimedia's User-Agent policy asks for: client, contact, library."""
    if contact is not None and not re.fullmatch(r"(?=.*[@.])[!-'*-~]{3,200}", contact):
        raise InputError(f"The contact {contact!r} should be an email address or a URL, in ASCII.")
    return (
        f"{ROBOT}/{__version__} (bot{f'; {contact}' if contact else ''}) httpx/{httpx.__version__}"
    )

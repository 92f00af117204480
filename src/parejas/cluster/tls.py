"""Keeps one broken TLS connection from breaking all the others. Dask processes preload this.

After a write to a peer that has died, Python leaves the error in OpenSSL's queue for the thread,
and the next read on any other connection raises it (python/cpython#148594). One killed worker would
so cut the scheduler off from every worker and client.
"""

import ssl
from contextlib import suppress

from tornado.iostream import IOStream, SSLIOStream

_CONTEXT = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _close_and_forget(stream: SSLIOStream) -> None:
    IOStream.close_fd(stream)
    with suppress(ssl.SSLError):  # Python has no call to clear the queue, but this failure does.
        _CONTEXT.set_ciphers("no such cipher")


SSLIOStream.close_fd = _close_and_forget  # type: ignore[method-assign, assignment]

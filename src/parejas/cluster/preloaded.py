"""What every local worker needs. It is loaded once, in the process that they are forked from.

Nothing here may start a thread, run FAISS or a network, or open a GPU: those break after a fork.
"""

import gc
from contextlib import suppress

from parejas.loading import uncollected

with uncollected():
    import parejas.cluster.running
    import parejas.stages.compact
    import parejas.stages.report

    parejas.version.build()
    with suppress(ImportError):
        import pandas  # noqa: F401  Where it is installed, Arrow imports it for its first array.

    gc.freeze()  # A worker's collections would go through all this, and copy its pages.

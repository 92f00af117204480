"""What every local worker needs. It is loaded once, in the process that they are forked from.

Nothing here may start a thread, run FAISS or a network, or open a GPU: those break after a fork.
"""

import gc

from parejas.loading import uncollected, warm_arrow

with uncollected():
    import faiss  # noqa: F401
    import openvino  # noqa: F401
    import scipy.sparse.csgraph  # noqa: F401

    import parejas.cluster.running
    import parejas.stages.compact
    import parejas.stages.report

    parejas.version.build()
    warm_arrow()
    gc.freeze()  # A worker's collections would go through all this, and copy its pages.

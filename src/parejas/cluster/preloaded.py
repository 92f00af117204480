"""What every local worker needs. It is loaded once, in the process that they are forked from.

Nothing here may start a thread, run FAISS or a network, or open a GPU: those break after a fork.
"""

import gc
import os
from pathlib import Path

from parejas.loading import uncollected, warm_arrow

with uncollected():
    import faiss  # noqa: F401
    import openvino  # noqa: F401
    import scipy.sparse.csgraph  # noqa: F401

    import parejas.cluster.running
    import parejas.stages.compact
    import parejas.stages.report
    from parejas.cluster.serving import TOKENIZER_FOLDER
    from parejas.similarity.network import load_tokenizer

    parejas.version.build()
    warm_arrow()
    if folder := os.environ.get(TOKENIZER_FOLDER):  # The default one takes 340 MB.
        load_tokenizer(Path(folder))
    gc.freeze()  # A worker's collections would go through all this, and copy its pages.

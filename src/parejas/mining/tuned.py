"""FAISS, with our settings. They hold for a whole process, so every use takes it from here."""

import faiss

__all__ = ["faiss"]

# In queries times dimensions. By default FAISS uses a matrix product only from some 700 queries,
# though it is three times as fast from 60.
faiss.cvar.distance_compute_blas_threshold = 2000

"""Dask: starting a cluster, and running tasks on it."""

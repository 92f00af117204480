"""Prefect: the stages in order, and the server that they report to."""

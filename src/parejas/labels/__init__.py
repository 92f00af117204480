"""Crowd-labelled datasets: sampling, annotation batches, aggregation and agreement."""

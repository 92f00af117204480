"""Write batches for annotators, and aggregate their votes."""

from parejas.cli.labels import aggregate, export

COMMANDS = (export, aggregate)

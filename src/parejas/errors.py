"""The errors that parejas raises on purpose."""


class ParejasError(Exception):
    """A failure with a message written for the user. The command exits with status 1."""


class InputError(ParejasError):
    """Bad input, settings or usage. The command exits with status 2."""

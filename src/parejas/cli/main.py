"""The `parejas` program."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from types import ModuleType

from parejas.cli import (
    certificates,
    clean,
    collect,
    download,
    evaluate,
    export,
    fit,
    forget,
    labels,
    lexical,
    mine,
    sample,
    schedule,
    score,
    sentences,
)
from parejas.errors import InputError, ParejasError
from parejas.version import __version__

COMMANDS = (
    *(mine, sentences, export, forget, clean, schedule, certificates),
    *(score, evaluate, fit, collect, download, sample, labels, lexical),
)


def _add_commands(parser: argparse.ArgumentParser, modules: Sequence[ModuleType]) -> None:
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in modules:
        command = commands.add_parser(
            module.__name__.rpartition(".")[2],
            help=module.__doc__,
            description=module.__doc__,
            allow_abbrev=False,
            argument_default=argparse.SUPPRESS,  # The API and the settings hold the defaults.
        )
        if hasattr(module, "COMMANDS"):
            _add_commands(command, module.COMMANDS)
        else:
            module.add_arguments(command)
            command.set_defaults(run=module.run)


def main(arguments: Sequence[str] | None = None) -> int:
    atexit.register(gc.freeze)  # The last collection would take most of a second.
    parser = argparse.ArgumentParser(
        prog="parejas", description="Mine Spanish sentence pairs, scored 0-4 for similarity."
    )
    parser.add_argument("--version", action="version", version=f"parejas {__version__}")
    _add_commands(parser, COMMANDS)
    options = vars(parser.parse_args(arguments))
    if isinstance(sys.stdout, io.TextIOWrapper):  # A scheduled job may have an ASCII locale.
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
    try:
        options.pop("run")(**options)
        sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (ParejasError, OSError) as error:
        print(f"parejas: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        print("parejas: interrupted.", file=sys.stderr)
        return 1
    return 0

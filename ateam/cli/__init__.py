"""The `ateam` command. Nothing heavy is imported until a command runs."""

import argparse
import re
from collections.abc import Sequence
from difflib import get_close_matches
from importlib import import_module
from typing import Any

from ateam.cli.commands import COMMANDS
from ateam.cli.exits import exit_status
from ateam.errors import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line, and give its exit status."""
    return exit_status(lambda: _run(arguments))


def _run(arguments: Sequence[str] | None) -> int | None:
    parser = _parser()
    # The first pass finds the command, so that only its module is imported.
    name = parser.parse_known_args(arguments)[0].command
    if name is None:
        parser.print_help()
        return 2
    command = import_module(f"ateam.cli.{name}")
    options, unknown = _parser(name, command).parse_known_args(arguments)
    if unknown:
        raise InputError(_not_understood(unknown[0], name, command))
    status: int | None = command.execute(options)
    return status


def _parser(chosen: str | None = None, command: Any = None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ateam",
        description="Shrink a labelled table, rows and columns together, and say what that costs.",
        epilog="Try: ateam reduce sklearn:wine --out wine",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        own = commands.add_parser(
            name,
            help=purpose,
            description=f"{purpose[0].upper()}{purpose[1:]}.",
            add_help=name == chosen,
            allow_abbrev=False,
        )
        if name == chosen:
            command.add_arguments(own)
    return parser


def _not_understood(word: str, name: str, command: Any) -> str:
    parser = argparse.ArgumentParser()
    command.add_arguments(parser)
    flags = re.findall(r"(?<![\w-])--[\w-]+", parser.format_help())
    close = get_close_matches(word.partition("=")[0], flags, n=1, cutoff=0.7)
    hint = f"Did you mean {close[0]}?" if close else f"See `ateam {name} --help`."
    if not word.startswith("-"):
        advice = "Join a list with commas, and quote a name that has spaces."
        return f"{word!r} is one word too many. {advice} {hint}"
    return f"There is no option {word}. {hint}"


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version  # slower to import than all of `--help`

        print(f"ateam {version('ateam')}")
        parser.exit()

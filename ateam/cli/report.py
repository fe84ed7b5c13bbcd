"""`ateam report DIR`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ateam.cli.terminal import say


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a saved result of any kind")


def execute(options: Namespace) -> None:
    from ateam.results.reporting import renew_report

    say(f"Wrote {renew_report(options.folder.expanduser())}")

"""`ateam schema [run|reduce]`"""

from argparse import ArgumentParser, Namespace

from ateam.cli.terminal import say_json


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "of",
        nargs="?",
        choices=("run", "reduce"),
        default="run",
        help="the command whose file is described (default: run)",
    )


def execute(options: Namespace) -> None:
    from ateam.settings import Settings
    from ateam.studies.settings import Experiment

    schema = (Experiment if options.of == "run" else Settings).model_json_schema()
    say_json({"$schema": "https://json-schema.org/draft/2020-12/schema"} | schema)

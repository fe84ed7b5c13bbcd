"""`ateam schema [run|reduce|sites]`"""

from argparse import ArgumentParser, Namespace

from ateam.cli.terminal import say_json


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "of",
        nargs="?",
        choices=("run", "reduce", "sites"),
        default="run",
        help="the command whose file is described (default: run)",
    )


def execute(options: Namespace) -> None:
    from ateam.settings import Settings, Strict
    from ateam.sites.settings import SiteSettings
    from ateam.studies.settings import Experiment

    models: dict[str, type[Strict]] = {"run": Experiment, "reduce": Settings, "sites": SiteSettings}
    schema = models[options.of].model_json_schema()
    say_json({"$schema": "https://json-schema.org/draft/2020-12/schema"} | schema)

"""`ateam reduce SOURCE --out DIR`"""

from argparse import ArgumentParser, Namespace

from ateam.cli import flags
from ateam.cli.progress import showing_progress
from ateam.cli.terminal import say, say_json
from ateam.settings import Reading, Settings

EVERYDAY = (
    *("classifier", "metric", "max_rows", "max_columns", "min_per_class", "tolerance"),
    *("effort", "time", "seed", "estimate", "workers", "ray"),
)
SECTIONS = {
    "reading the table": tuple(Reading.model_fields),
    "reducing it": EVERYDAY,
    "the search in detail": tuple(
        name for name in Settings.model_fields if name not in (*Reading.model_fields, *EVERYDAY)
    ),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s SOURCE --out DIR [options]"
    parser.add_argument("source", metavar="SOURCE", help=flags.SOURCE_HELP)
    flags.add_folder(parser)
    flags.add_config(parser)
    flags.add_json(parser)
    flags.add_verbosity(parser)
    add_all_settings(parser, Settings)


def add_all_settings(parser: ArgumentParser, model: type[Settings]) -> None:
    for title, names in SECTIONS.items():
        flags.add_settings(parser, model, names, title)


def execute(options: Namespace) -> None:
    from ateam.results.running import reduce

    with showing_progress(options) as meter:
        result = reduce(
            options.source,
            out=options.out,
            overwrite=options.overwrite,
            resume=options.resume,
            config=options.config,
            progress=meter,
            **flags.given_settings(options, Settings),
        )
    say_result(result, options)


def say_result(result: object, options: Namespace) -> None:
    from ateam.results.files import read_json

    saved = read_json(options.out.expanduser())
    if options.json:
        say_json(saved)
    else:
        shown = [name for name in saved["files"] if name.startswith(("reduced", "report"))]
        say(f"{result}\n\nSaved in {options.out}: {', '.join([*shown, 'result.json'])}")

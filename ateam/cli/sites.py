"""`ateam sites A B ... --out DIR`"""

from argparse import ArgumentParser, Namespace

from ateam.cli import flags
from ateam.cli.progress import showing_progress
from ateam.cli.reduce import add_all_settings, say_result
from ateam.sites.settings import SiteSettings

OWN = ("columns", "combine", "sift", "resources", "method", "compare")


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE FILE [FILE ...] --out DIR [options]"
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="each site's table, or each part of a large one"
    )
    flags.add_folder(parser)
    flags.add_config(parser)
    flags.add_json(parser)
    flags.add_verbosity(parser)
    flags.add_settings(parser, SiteSettings, OWN, "combining the sites")
    add_all_settings(parser, SiteSettings)


def execute(options: Namespace) -> None:
    from ateam.sites.running import reduce_sites

    with showing_progress(options) as meter:
        result = reduce_sites(
            options.files,
            out=options.out,
            overwrite=options.overwrite,
            resume=options.resume,
            config=options.config,
            progress=meter,
            **flags.given_settings(options, SiteSettings),
        )
    say_result(result, options)

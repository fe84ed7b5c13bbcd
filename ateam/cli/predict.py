"""`ateam predict DIR FILE`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ateam.cli import flags
from ateam.cli.progress import showing_progress
from ateam.cli.terminal import say_csv, tell
from ateam.settings import Reading


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a saved result")
    parser.add_argument("file", type=Path, metavar="FILE", help="new rows, in any readable format")
    parser.add_argument(
        "--probabilities", action="store_true", help="Add a column for each class's probability."
    )
    parser.add_argument(
        "--allow-code",
        action="store_true",
        help="Import the classifier that the folder names, if it is no preset.",
    )
    parser.add_argument(
        "--classifier",
        metavar="NAME",
        help="Train this on the kept rows, in place of the folder's.",
    )
    flags.add_settings(parser, Reading, ("sheet", "encoding"), "reading the file")


def execute(options: Namespace) -> None:
    from ateam.results.loading import load

    with showing_progress(options, bar=False):
        classifier = options.classifier and flags.part_from("classifier", options.classifier)
        result = load(options.folder, options.allow_code, classifier)
        rows = result.layout.read(options.file, **flags.given_settings(options, Reading))
        header, columns = ["prediction"], [result.predict(rows).tolist()]
        if options.probabilities:
            header += [f"p({label})" for label in result.classes]
            columns += result.predict_proba(rows).T.tolist()
    for notice in rows.notices:
        tell(f"Note: {notice}")
    if not result.finished:
        tell("Note: this result is the best so far of an unfinished run.")
    say_csv(header, columns)

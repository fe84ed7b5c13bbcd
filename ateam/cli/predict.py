"""`ateam predict DIR FILE`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ateam.cli import flags
from ateam.cli.progress import showing_progress
from ateam.cli.terminal import say_csv, tell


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


def execute(options: Namespace) -> None:
    from ateam.results.loading import load

    with showing_progress(options, bar=False):
        classifier = options.classifier and flags.part_from("classifier", options.classifier)
        result = load(options.folder, options.allow_code, classifier)
        header, columns = ["prediction"], [result.predict(options.file).tolist()]
        if options.probabilities:
            header += [f"p({label})" for label in result.classes]
            columns += result.predict_proba(options.file).T.tolist()
    if not result.finished:
        tell("Note: this result is the best so far of an unfinished run.")
    say_csv(header, columns)

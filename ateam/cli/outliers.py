"""`ateam outliers SOURCE`"""

from argparse import ArgumentParser, Namespace

from ateam.cli import flags
from ateam.cli.progress import showing_progress
from ateam.cli.terminal import say, say_csv, say_json, say_table
from ateam.settings import Limit, Reading, Settings, Strict, count_of

SHOWN = 20


class _Listing(Strict):
    top: Limit | None


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help=flags.SOURCE_HELP)
    parser.add_argument(
        "--top",
        metavar="N",
        help=f"Show this many rows, or this share. Default: {SHOWN}, or all as CSV or JSON.",
    )
    parser.add_argument("--csv", action="store_true", help="Print the ranking as CSV.")
    flags.add_json(parser)
    flags.add_config(parser)
    flags.add_settings(parser, Settings, (*Reading.model_fields, "seed"))


def execute(options: Namespace) -> None:
    from ateam.outliers import rank_suspects
    from ateam.tables.sources import open_source

    top = _Listing.of(top=options.top).top
    settings = flags.settings_from(options, Settings)
    with showing_progress(options, bar=False):
        table = open_source(options.source, settings).understood.table
        ranked = rank_suspects(table, settings.seed).round({"score": 4})
    top = top or (len(ranked) if options.json or options.csv else SHOWN)
    suspects = ranked.head(count_of(top, len(ranked)))
    if options.json:
        say_json({"suspects": suspects.to_dict("records")})
    elif options.csv:
        say_csv(list(suspects.columns), [cells.tolist() for _, cells in suspects.items()])
    else:
        say(f"The {len(suspects):,} most suspect of {len(ranked):,} rows, numbered from 0:\n")
        lines = suspects[["row", "label", "score", "reason"]].itertuples(index=False)
        say_table(
            ("row", "label", "score", "reason"),
            ((row, label, f"{score:.2f}", reason) for row, label, score, reason in lines),
        )

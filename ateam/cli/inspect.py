"""`ateam inspect SOURCE`"""

from argparse import ArgumentParser, Namespace

from ateam.cli import flags
from ateam.cli.terminal import say, say_json, say_table
from ateam.settings import Reading, Settings

MOST_CLASSES_SHOWN = 12


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help=flags.SOURCE_HELP)
    flags.add_config(parser)
    flags.add_json(parser)
    flags.add_settings(parser, Reading, title="reading the table")


def execute(options: Namespace) -> None:
    from ateam.tables.sources import open_source

    understood = open_source(options.source, flags.settings_from(options, Settings)).understood
    facts = understood.describe()
    if options.json:
        say_json(facts)
        return
    shape, counts = facts["table"], list(facts["class_counts"].items())
    classes = [f"{label} ({count:,})" for label, count in counts[:MOST_CLASSES_SHOWN]]
    classes += ["..."] * (len(counts) > MOST_CLASSES_SHOWN)
    say(f"{shape['rows']:,} rows, {shape['columns']:,} columns and the target")
    basis = understood.target_basis and f" ({understood.target_basis})"
    say(f"Target: {shape['target']}{basis}, with {len(counts):,} classes: {', '.join(classes)}\n")
    lines = {name: (f"set aside: {why}", "") for name, why in facts["set_aside"].items()}
    for column in facts["columns"]:
        kind = column["kind"] + (f" ({column['categories']:,})" if "categories" in column else "")
        lines[column["name"]] = kind, f"{column['gaps']:,}"
    say_table(("column", "read as", "gaps"), ((name, *lines[name]) for name in understood.names))
    if facts["notices"]:
        say("".join(f"\nNote: {notice}" for notice in facts["notices"]))

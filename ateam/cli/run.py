"""`ateam run CONFIG.yaml --out DIR`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from ateam.cli import flags
from ateam.cli.exits import DONE, FAILED
from ateam.cli.terminal import say, say_json, say_table, tell
from ateam.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s CONFIG.yaml --out DIR [options]"
    add = parser.add_argument
    add("config", type=Path, metavar="CONFIG.yaml", help="the experiment; see `ateam schema`")
    add("--out", "-o", type=Path, metavar="DIR", help="The folder. Cells in it are not run again.")
    add("--data", type=Path, metavar="DIR", help="Where named data sets lie.")
    add(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="Override a setting, such as folds=5 or methods.ateam.effort=fast. May be repeated.",
    )
    add("--dry-run", action="store_true", help="Check the file and count the cells.")
    add("--overwrite", action="store_true", help="Run every cell again; replace any result.")
    add("--workers", metavar="N", help="Cells to run at once. Default: one for each core.")
    add("--ray", metavar="local|auto|ADDRESS", help="Run the cells on Ray.")
    flags.add_json(parser)
    flags.add_verbosity(parser)


def execute(options: Namespace) -> int:
    overrides = dict(map(_override, options.set))
    overrides |= {name: value for name in ("workers", "ray") if (value := vars(options)[name])}
    if options.dry_run:
        _count_cells(options, overrides)
        return DONE
    if options.out is None:
        raise InputError("Give the folder for the results, as --out DIR.")
    return _run(options, overrides)


def _override(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not (key and equals):
        raise InputError(f"--set takes KEY=VALUE, such as folds=5, and not {text!r}.")
    *path, last = key.strip().split(".")
    return ".".join([*path, last.replace("-", "_")]), flags.yaml_value(f"--set {key}", value)


def _run(options: Namespace, overrides: dict[str, Any]) -> int:
    from ateam.cli.progress import showing_progress
    from ateam.results.files import read_json
    from ateam.studies.running import run_experiment
    from ateam.studies.summary import design_of, tables_of

    with showing_progress(options) as meter:
        study = run_experiment(
            options.config,
            options.out,
            data=options.data,
            overrides=overrides,
            overwrite=options.overwrite,
            progress=meter,
        )
    record, saved = study.record, read_json(study.folder)
    if options.json:
        say_json(saved)
    else:
        say(f"{record.title}\n{design_of(record)}")
        for table in tables_of(record):
            say(f"\n{table.title}")
            say_table(table.header, table.rows)
            for note in table.notes:
                say(note)
        ran = f"Ran {record.cells - record.reused} cells; {record.reused} were done before."
        say(f"\n{ran}\nSaved in {options.out}: {', '.join([*saved['files'], 'result.json'])}")
    for notice in record.notices:
        tell(f"ateam: {notice}")
    return FAILED if record.failed else DONE


def _count_cells(options: Namespace, overrides: dict[str, Any]) -> None:
    """Reads every data set that needs no download, and writes nothing."""
    from ateam.studies.journal import saved_cells
    from ateam.studies.plan import Plan

    plan = Plan(options.config, overrides, options.data)
    saved = saved_cells(options.out.expanduser()) if options.out and not options.overwrite else {}
    rows: list[tuple[str, str, int, int]] = []
    for data, source in plan.sources:
        cells = () if source.startswith("openml:") else plan.cells(data, source)
        done = sum(cell.key in saved for cell in cells)
        rows.append((data.label, source, plan.count(data), done))
    total, done = sum(row[2] for row in rows), sum(row[3] for row in rows)
    header, methods = ("data", "source", "cells", "done"), [each.label for each in plan.variants]
    if options.json:
        sets = [dict(zip(header, row, strict=True)) for row in rows]
        say_json({"cells": total, "done": done, "data": sets, "methods": methods})
    else:
        say_table(header, rows)
        say(f"\nMethods: {'; '.join(methods)}\n{total} cells, of which {total - done} are to run.")
    for notice in plan.notices:
        tell(f"ateam: {notice}")

"""Writing to the terminal. Users' text is never read as markup or as escape codes."""

import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

from ateam.wording import encodable

_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def inert(text: object) -> str:
    """The text with its control characters spelt out. Line ends stay."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], str(text))


def say(text: str = "") -> None:
    """Print a part of the command's answer."""
    _write(text, sys.stdout)


def tell(text: str) -> None:
    """Print a remark, on standard error."""
    _write(text, sys.stderr)


def say_json(value: Any) -> None:
    import json

    print(json.dumps(value, indent=2, allow_nan=False, default=str))


def say_csv(header: Sequence[str], columns: Sequence[Sequence[Any]]) -> None:
    """Print CSV, in UTF-8 unless it goes to a terminal."""
    from ateam.tables.writing import composed_csv

    data = composed_csv([header, *zip(*columns, strict=True)])
    if sys.stdout.isatty() or not hasattr(sys.stdout, "buffer"):
        say(data.decode()[:-1])
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(data)


def say_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Print aligned columns. On a terminal long cells are wrapped; in a pipe they stay whole."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False)
    for name in header:
        table.add_column(Text(inert(name)), overflow="fold")
    for row in rows:
        table.add_row(*(Text(inert(cell).replace("\n", "\\n")) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else 10_000, color_system=None)
    with console.capture() as captured:
        console.print(table)
    say("\n".join(line.rstrip() for line in captured.get().splitlines()))


def _write(text: str, stream: TextIO) -> None:
    print(encodable(inert(text), stream.encoding or "utf-8"), file=stream)

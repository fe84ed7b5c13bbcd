"""The largest input that is accepted."""

from pathlib import Path

from ateam.errors import InputError

MOST_ROWS = 50_000_000
MOST_COLUMNS = 100_000
MOST_CELLS = 2_000_000_000
MOST_CLASSES = 10_000
MOST_FILE_BYTES = 8 * 2**30
"""After unpacking."""

BYTES_PER_CELL = 32
"""A value, its sorted copy for the summary, and the encoded forms."""
BYTES_PER_FILE_BYTE = 4
"""The file, its decoded text and its cells."""
BYTES_PER_TEXT_CELL = 100
"""A Python string in its lists, where a text file is too irregular for Arrow."""
_ALWAYS_FITS = 2**26


def check_shape(n_rows: int, n_columns: int, estimated: bool = False) -> None:
    """Refuse a table that is past a limit, or whose encoded form cannot fit in memory."""
    about = "about " if estimated else ""
    cells = n_rows * n_columns
    for count, most, what in (
        (n_rows, MOST_ROWS, "rows"),
        (n_columns, MOST_COLUMNS, "columns"),
        (cells, MOST_CELLS, "cells"),
    ):
        if count > most:
            raise InputError(f"The table has {about}{count:,} {what}; the limit is {most:,}.")
    check_memory(cells * BYTES_PER_CELL, f"A table of {about}{n_rows:,} x {n_columns:,}")


def check_file_size(n_bytes: int) -> None:
    """Refuse a file of which so many bytes are known."""
    if n_bytes > MOST_FILE_BYTES:
        raise InputError(f"The file holds more than the limit of {MOST_FILE_BYTES // 2**30} GiB.")
    check_memory(n_bytes * BYTES_PER_FILE_BYTE, "The file")


def check_memory(needed: int, what: str) -> None:
    """Refuse what needs so many bytes, if they cannot be had."""
    if needed > _ALWAYS_FITS and needed > (memory := machine_memory()):
        raise InputError(
            f"{what} needs about {needed / 2**30:.1f} GiB of memory, and this machine has "
            f"{memory / 2**30:.1f} GiB. Use a sample of the rows, or fewer columns."
        )


def machine_memory() -> int:
    """Bytes of memory in this machine, or this container's share of them."""
    import psutil

    share = Path("/sys/fs/cgroup/memory.max")
    limit = share.read_text().strip() if share.exists() else ""
    total = int(psutil.virtual_memory().total)
    return min(total, int(limit)) if limit.isdigit() else total

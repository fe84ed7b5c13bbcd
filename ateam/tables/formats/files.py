"""Opening a file, and telling its format from its contents."""

import bz2
import codecs
import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import numpy as np

from ateam.decoding import decode
from ateam.errors import InputError
from ateam.settings import Reading
from ateam.tables.formats.delimited import DelimitedFile, long_cells
from ateam.tables.limits import check_file_size
from ateam.tables.raw import RawTable

LARGE_FILE = 2**21
"""From so many bytes, Arrow's speed repays the time that it takes to import."""
_UNPACKERS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MARKUP = re.compile(r'\s*(?:\[\s*[{\[]|\{\s*"|<\?xml|<!doctype|<html)', re.I)
# No group is possessive: Python before 3.11.5 matches those wrongly.
_ARFF = re.compile(r"(?:\s*+%.*+)*\s*+@(?:relation|attribute)\s", re.I)
_LIBSVM = re.compile(
    r"(?:\s*+#.*+)*(?:\s*+[-+]?[\d.]++[ \t]*+(?=[\r\n]))*\s*+[-+]?[\d.]++"
    r"(?:[ \t]++(?:\d++|qid):[-+\d.eE]++)+[ \t]*+(?:[#\r\n]|$)"
)


def read_file(path: Path, reading: Reading, known: Sequence[str] | None = None) -> RawTable:
    """Read a file of any format. For new rows, `known` are the training table's names."""
    try:
        with long_cells():
            return _read(_contents(path), path, reading, known)
    except FileNotFoundError:
        others = [other.name for other in path.parent.glob("*")]
        close = get_close_matches(path.name, others, n=1, cutoff=0.8)
        hint = f" Did you mean {close[0]!r}?" if close else ""
        raise InputError(f"There is no file {path}.{hint}") from None
    except IsADirectoryError:
        raise InputError(f"{path} is a folder. Name a file in it.") from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError, InputError) as error:
        raise InputError(f"Cannot read {path.name}: {error}") from None


def _contents(path: Path) -> memoryview:
    check_file_size(size := path.stat().st_size)
    with path.open("rb") as file:
        start = file.peek(8)
        unpack = next((open_ for mark, open_ in _UNPACKERS.items() if start.startswith(mark)), None)
        if unpack is None and size > LARGE_FILE:
            data = np.empty(size, np.uint8).data  # numpy's huge pages halve the time
            return data[: file.readinto(data)]
        contents = bytearray()
        stream = file if unpack is None else unpack(file)
        while part := stream.read(2**24):
            contents += part
            check_file_size(len(contents))
        return memoryview(contents)


def _read(data: memoryview, path: Path, reading: Reading, known: Sequence[str] | None) -> RawTable:
    start = bytes(data[:LARGE_FILE])
    if start.startswith(b"PAR1") and b"\0" in start:
        from ateam.tables.formats.parquet import read_parquet

        return read_parquet(data)
    if start.startswith(_WORKBOOK_MARKS):
        from ateam.tables.formats.workbook import read_workbook

        return read_workbook(bytes(data), reading.sheet, known)
    called_csv = ".csv" in map(str.lower, path.suffixes)
    if len(data) > LARGE_FILE:  # most are UTF-8, and can be parsed as they are
        head = start[: start.rfind(b"\n") + 1].decode("utf-8-sig", "replace")
        is_utf8 = head.strip() and "\ufffd" not in head and "\0" not in head[:100]
        if is_utf8 and not any(form.match(head) for form in (_ARFF, _LIBSVM, _MARKUP)):
            mark = 3 * start.startswith(codecs.BOM_UTF8)
            file = DelimitedFile(head, called_csv, known)
            if table := file.read_quickly(data[mark:], "utf-8-sig" if mark else "utf-8"):
                return table
    text, encoding = decode(bytes(data), reading.encoding)
    table = _read_text(text.rstrip("\x1a"), encoding, called_csv, known)  # DOS's end of file
    if not (encoding.startswith("utf") or text.isascii()):
        notice = f"The text is read as {encoding}. If letters look wrong, give --encoding."
        table.notices = (notice, *table.notices)
    return table


def _read_text(text: str, encoding: str, called_csv: bool, known: Sequence[str] | None) -> RawTable:
    if not text or text.isspace():
        raise InputError("The file is empty.")
    if _ARFF.match(text):
        from ateam.tables.formats.arff import read_arff

        return read_arff(text)
    if _LIBSVM.match(text):
        from ateam.tables.formats.libsvm import read_libsvm

        return read_libsvm(text, known)
    if _MARKUP.match(text):
        raise InputError("It is JSON, XML or a web page. Save the table as CSV, xlsx or Parquet.")
    file = DelimitedFile(text, called_csv, known)
    is_large = len(text) > LARGE_FILE
    table = file.read_quickly(memoryview(text.encode()), encoding) if is_large else None
    return table or file.read(text, encoding)

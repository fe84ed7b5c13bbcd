"""Opening a file, and telling its format from its contents."""

import bz2
import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ateam.decoding import decode
from ateam.errors import InputError, suggestion
from ateam.tables.limits import check_file_size
from ateam.tables.raw import RawTable

_UNPACKERS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ARFF = re.compile(r"(?:\s*+%.*+)*+\s*+@(?:relation|attribute)\s", re.I)
_LIBSVM = re.compile(
    r"(?:\s*+#.*+)*+(?:\s*+[-+]?[\d.]++[ \t]*+(?=[\r\n]))*+\s*+[-+]?[\d.]++"
    r"(?:[ \t]++(?:\d++|qid):[-+\d.eE]++)++[ \t]*+(?:[#\r\n]|$)"
)


def read_file(path: Path, known: Sequence[str] | None = None) -> RawTable:
    """Read a file of any format. For new rows, `known` are the training table's names."""
    try:
        return _read(_contents(path), path, known)
    except FileNotFoundError:
        others = [other.name for other in path.parent.glob("*")]
        hint = suggestion(path.name, others)
        raise InputError(
            f"There is no file {path}. {hint if hint[0] == 'D' else ''}".strip()
        ) from None
    except IsADirectoryError:
        raise InputError(f"{path} is a folder. Name a file in it.") from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError, InputError) as error:
        raise InputError(f"Cannot read {path.name}: {error}") from None


def _contents(path: Path) -> bytes:
    check_file_size(path.stat().st_size)
    with path.open("rb") as file:
        start = file.peek(8)
        unpack = next((open_ for mark, open_ in _UNPACKERS.items() if start.startswith(mark)), None)
        if unpack is None:
            return file.read()
        parts, size = [], 0
        with unpack(file) as unpacked:
            while part := unpacked.read(2**24):
                parts.append(part)
                check_file_size(size := size + len(part))
        return b"".join(parts)


def _read(data: bytes, path: Path, known: Sequence[str] | None) -> RawTable:
    if data.startswith(b"PAR1") and (data.endswith(b"PAR1") or b"\0" in data[:200]):
        from ateam.tables.formats.parquet import read_parquet

        return read_parquet(data)
    if data.startswith(_WORKBOOK_MARKS):
        from ateam.tables.formats.workbook import read_workbook

        return read_workbook(data, known)
    text, encoding = decode(data)
    if not text or text.isspace():
        raise InputError("The file is empty.")
    if _ARFF.match(text):
        from ateam.tables.formats.arff import read_arff

        return read_arff(text)
    if _LIBSVM.match(text):
        from ateam.tables.formats.libsvm import read_libsvm

        return read_libsvm(text, known)
    if re.match(r'\s*(?:\[\s*[{\[]|\{\s*"|<\?xml|<!doctype|<html)', text, re.I):
        raise InputError("It is JSON, XML or a web page. Save the table as CSV, xlsx or Parquet.")
    from ateam.tables.formats.delimited import read_delimited

    suffixes = [suffix.lower() for suffix in path.suffixes]
    return read_delimited(text, encoding, ".csv" in suffixes, known)

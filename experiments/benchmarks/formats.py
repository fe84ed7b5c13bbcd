"""Each file format: how to write a table of numbers in it, and the usual reader in Python."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import pandas as pd
from scipy.io.arff import loadarff
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

OFFICE = "urn:oasis:names:tc:opendocument:xmlns"


class Format(NamedTuple):
    write: Callable[[pd.DataFrame, Path], Any]
    peer: str
    read: Callable[[Path], Any]


def _write_declared(table: pd.DataFrame, path: Path, keel: bool = False) -> None:
    classes = ",".join(map(str, sorted(set(table["class"]))))
    kind = "real [-99.0, 99.0]" if keel else "real"
    lines = ["@relation generated", *(f"@attribute {name} {kind}" for name in table.columns[:-1])]
    lines += [f"@attribute class {{{classes}}}", *["@outputs class"] * keel, "@data"]
    path.write_text("\n".join([*lines, table.to_csv(index=False, header=False)]))


def _write_libsvm(table: pd.DataFrame, path: Path) -> None:
    dump_svmlight_file(table.drop(columns="class"), table["class"], str(path), zero_based=False)


def _write_ods(table: pd.DataFrame, path: Path) -> None:
    cell = '<table:table-cell office:value-type="{}="{}"/>'
    rows = [[cell.format('string" office:string-value', name) for name in table.columns]]
    rows += [[cell.format('float" office:value', value) for value in row] for row in table.values]
    body = "".join(f"<table:table-row>{''.join(row)}</table:table-row>" for row in rows)
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet", ZIP_STORED)
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content xmlns:office="{OFFICE}:office:1.0" '
            f'xmlns:table="{OFFICE}:table:1.0"><office:body><office:spreadsheet>'
            f'<table:table table:name="Sheet">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )


def _delimited(separator: str) -> Format:
    write = partial(pd.DataFrame.to_csv, index=False, sep=separator)
    return Format(write, "pandas", partial(pd.read_csv, sep=separator))


_CALAMINE = "pandas with calamine", partial(pd.read_excel, engine="calamine")
FORMATS = {
    "csv": _delimited(","),
    "csv.gz": _delimited(","),
    "tsv": _delimited("\t"),
    "parquet": Format(pd.DataFrame.to_parquet, "pandas", pd.read_parquet),
    "xlsx": Format(lambda table, path: table.to_excel(path, index=False), *_CALAMINE),
    "ods": Format(_write_ods, *_CALAMINE),
    "arff": Format(_write_declared, "SciPy", loadarff),
    "dat": Format(
        partial(_write_declared, keel=True),
        "pandas, skipping the header",
        partial(pd.read_csv, comment="@", header=None),
    ),
    "libsvm": Format(_write_libsvm, "scikit-learn", load_svmlight_file),
}

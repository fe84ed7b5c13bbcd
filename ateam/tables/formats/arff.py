"""Weka's ARFF, dense and sparse, and KEEL's dialect of it."""

import re

import arff

from ateam.errors import InputError
from ateam.tables.formats.listed import ListedTable
from ateam.tables.limits import check_shape
from ateam.tables.raw import RawTable

_ATTRIBUTE = re.compile(
    r"""\s*@attribute\s+(?:'((?:\\.|[^'\\])*)'|"([^"]*)"|([^\s{]+))\s*(\{.*\}|\w*)""", re.I
)
_OUTPUT = re.compile(r"^\s*@outputs?\s+(.*\S)", re.I | re.M)


def read_arff(text: str) -> RawTable:
    data = re.search(r"^[ \t]*@data\b", text, re.I | re.M)
    if data is None:
        raise InputError("It has an ARFF header, but no @data line.")
    # The parser knows neither dates nor KEEL's lines, and converting would lose a cell's spelling.
    # So it gets a header in which all that is not nominal is text, with line numbers unchanged.
    names: list[str] = []
    nominal, dates = set(), set()
    header = []
    for line in text[: data.start()].split("\n"):
        if attribute := _ATTRIBUTE.match(line):
            kind = attribute[4]
            if kind.lower() == "relational":
                raise InputError("It has a relational attribute, so it is not one table.")
            if kind.lower() == "date":
                dates.add(len(names))
            if kind.startswith("{"):
                nominal.add(len(names))
            header.append(f"@attribute a{len(names)} {kind if kind.startswith('{') else 'string'}")
            names.append(re.sub(r"\\(.)", r"\1", "".join(filter(None, attribute.groups()[:3]))))
        else:
            header.append("" if header else "@relation table")
    if not names:
        raise InputError("It has an ARFF header, but no @attribute line.")
    if header[0].startswith("@attribute"):
        header.insert(0, "@relation table")
    body = re.sub(r"(?<![^\s,])<null>(?![^\s,])", "?", text[data.end() :])
    check_shape(body.count("\n"), len(names) - 1)
    try:
        rows = arff.loads("\n".join(header) + "@data" + body)["data"]
    except (arff.ArffException, ValueError) as error:
        raise InputError(_explain(error)) from None
    columns = list(zip(*rows, strict=True)) or [()] * len(names)
    for at in dates:  # a sparse row leaves out the date whose value is zero
        columns[at] = tuple("1970-01-01" if cell == "0" else cell for cell in columns[at])
    table = ListedTable(names, columns, nominal)
    if output := _OUTPUT.search(text, 0, data.start()):
        table.declared_target = table.find(output[1].split(",")[-1].strip().strip("'\""))
        table.target_basis = "declared by the file"
    elif nominal == {0} and any(re.search(r"\.\d*[1-9]", row[-1] or "") for row in rows):
        table.declared_target = 0  # converted from libsvm: a class, and then measurements
        table.target_basis = "the only nominal column"
    return table


def _explain(error: Exception) -> str:
    # The library's own messages fail on a value that holds a percent sign.
    line = getattr(error, "line", -1)
    message = str(getattr(error, "message", error)).replace("%d", str(line))
    return message if len(message) < 200 else f"Line {line} does not fit the header."

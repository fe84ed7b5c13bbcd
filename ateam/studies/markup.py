"""The summary in Markdown and in LaTeX. Users' names stay text in both."""

import re
from collections.abc import Callable

from ateam.studies.record import StudyRecord
from ateam.studies.summary import TextTable, design_of, tables_of

_LATEX = {sign: f"\\{sign}" for sign in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "±": r"$\pm$",
    "[": "{[}",  # at the start of a row, these two would be read as part of the \\ before
    "*": "{*}",
}


def markdown_of(record: StudyRecord) -> str:
    versions = ", ".join(f"{name} {version}" for name, version in record.versions.items())
    blocks = [f"# {_markdown(record.title)}", *map(_markdown, [design_of(record), *record.notices])]
    for table in tables_of(record):
        lines = _cells(table, _markdown, "**{}**")
        lines.insert(1, ["---", *["---:"] * (len(table.header) - 1)])
        blocks += [
            f"## {_markdown(table.title)}",
            "\n".join(f"| {' | '.join(line)} |" for line in lines),
            "\n".join(map(_markdown, table.notes)),
        ]
    return "\n\n".join(filter(None, [*blocks, _markdown(f"Run with {versions}.")])) + "\n"


def latex_of(record: StudyRecord) -> str:
    """Tables to `\\input` into a document that uses the packages booktabs and graphicx."""
    lines = [r"% Needs \usepackage{booktabs,graphicx}."]
    for table in tables_of(record):
        header, *rows = (
            " & ".join(row) + r" \\" for row in _cells(table, _latex, r"\textbf{{{}}}")
        )
        caption = [f"{record.title}: {table.title}.", *[design_of(record)] * bool(table.notes)]
        lines += [
            "",
            r"\begin{table}",
            r"\centering\small",
            rf"\caption{{{_latex(' '.join([*caption, *table.notes]))}}}",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{l{'r' * (len(table.header) - 1)}}}",
            *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
            r"\end{tabular}}",
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"


def _cells(table: TextTable, escape: Callable[[str], str], bold: str) -> list[list[str]]:
    """The header and the rows."""
    lines = [[escape(cell) for cell in row] for row in (table.header, *table.rows)]
    for row, column in table.best:
        lines[row + 1][column] = bold.format(lines[row + 1][column])
    return lines


def _one_line(text: str) -> str:
    return "".join(sign if sign.isprintable() else " " for sign in text)


def _markdown(text: str) -> str:
    text = _one_line(text).replace("&", "&amp;").replace("<", "&lt;")
    return re.sub(r"[\\`*\[\]|~$#]|(?<!\w)_+|_+(?!\w)", lambda found: _each_escaped(found[0]), text)


def _each_escaped(signs: str) -> str:
    return "".join(f"\\{sign}" for sign in signs)


def _latex(text: str) -> str:
    return "".join(_LATEX.get(sign, sign) for sign in _one_line(text))

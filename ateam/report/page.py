"""What a report of any kind is made of, and its HTML. Every text here is plain, not markup."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import TYPE_CHECKING, NamedTuple

from ateam.errors import InputError, suggestion
from ateam.report.drawing import Drawing

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


class Tile(NamedTuple):
    """A headline figure."""

    label: str
    value: str
    detail: str = ""


class Names(NamedTuple):
    """The first of `total` names, under a title."""

    title: str
    names: Sequence[str]
    total: int
    stressed: bool = False


class Grid(NamedTuple):
    """A table whose first column names its rows."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    stressed: frozenset[tuple[int, int]] = frozenset()
    """Cells in bold, by row and column."""


@dataclass(frozen=True)
class Section:
    name: str
    """Its anchor on the page, and its plot's name in Python."""
    title: str
    caption: str
    figure: Drawing | None = None
    names: Sequence[Names] = ()
    grid: Grid | None = None
    code: str | None = None
    wide: bool = False
    """Whether it needs a whole line of the page, even on a wide screen."""


@dataclass(frozen=True)
class Page:
    kind: str
    subject: str
    answer: str
    """The whole result, in a sentence."""
    detail: str
    sections: Sequence[Section]
    footer: str
    tiles: Sequence[Tile] = ()
    notices: Sequence[str] = ()

    @property
    def figures(self) -> dict[str, Drawing]:
        return {section.name: section.figure for section in self.sections if section.figure}

    def plot(self, name: str) -> "Figure":
        from plotly.graph_objects import Figure

        if name not in self.figures:
            raise InputError(f"This result has no plot {name!r}. {suggestion(name, self.figures)}")
        return Figure(self.figures[name])

    def html(self) -> bytes:
        """One file that asks the network for nothing."""
        from jinja2 import Environment, PackageLoader, StrictUndefined

        templates = Environment(
            loader=PackageLoader("ateam.report", "assets"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
        library = files("plotly").joinpath("package_data/plotly.min.js").read_text("utf-8")
        text = templates.get_template("page.html").render(page=self, library=library)
        return text.encode(errors="replace")  # a file's name may hold bytes that are not text

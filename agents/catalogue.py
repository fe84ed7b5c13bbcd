"""The built-in agents by name, and the default team."""

from ateam.agents.annealing import Annealing
from ateam.agents.base import Agent
from ateam.agents.boosting import Boosting
from ateam.agents.constructors import (
    Constructor,
    GuidedStart,
    MedoidStart,
    RandomStart,
    RankedStart,
)
from ateam.agents.local_both import LocalBoth
from ateam.agents.local_rows import LocalRows
from ateam.agents.rebuild import Rebuild
from ateam.agents.recombine import Recombine
from ateam.agents.tabu_columns import TabuColumns
from ateam.agents.tabu_rows import TabuRows
from ateam.plugins import by_name

AGENTS: dict[str, type[Agent]] = by_name(
    TabuRows, LocalRows, TabuColumns, LocalBoth, Annealing, Recombine, Rebuild, Boosting
)
CONSTRUCTORS: dict[str, type[Constructor]] = by_name(
    RandomStart, RankedStart, MedoidStart, GuidedStart
)

DEFAULT_AGENTS: tuple[Agent, ...] = (
    Recombine(priority=2.5),
    Boosting(),
    Annealing(priority=0.7),
    LocalRows(priority=0.3),
    LocalBoth(priority=0.3),
    # One move for each batch priced gets least far.
    TabuRows(priority=0.1),
    TabuColumns(priority=0.1),
)
DEFAULT_CONSTRUCTORS: tuple[Constructor, ...] = (
    GuidedStart(),
    RankedStart(breadth=0.5),
    RankedStart(breadth=0.75),
    RankedStart(breadth=0.3),
    RandomStart(),
)

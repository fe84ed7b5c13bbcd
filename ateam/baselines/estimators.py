"""The rivals as an imbalanced-learn sampler and a scikit-learn selector."""

from typing import Any

import numpy as np
from numpy.random import Generator
from sklearn.utils import check_random_state

from ateam.arrays import Ints
from ateam.baselines import column_method, row_method
from ateam.estimators.conventions import ColumnSelectorBase, SamplerBase
from ateam.settings import Scaling, Settings, Spec
from ateam.tables.encoded import EncodedTable
from ateam.tables.encoding import Encoding
from ateam.tables.frames import Understood
from ateam.tables.table import Table


class RowSampler(SamplerBase):
    """Keeps the rows that `method` chooses: a name, `{"use": name, ...}` or a RowMethod."""

    def __init__(
        self, method: Spec = "k-medoids", scaling: Scaling = "min-max", random_state: Any = 0
    ) -> None:
        self.method = method
        self.scaling = scaling
        self.random_state = random_state

    def _select_rows(self, understood: Understood) -> Ints:
        table = understood.table.take(understood.table.canonical_order())
        encoded, rng = _encode(table, self.scaling), _generator(self.random_state)
        return table.positions[row_method(self.method).select_rows(encoded, rng)]


class ColumnSelector(ColumnSelectorBase):
    """Keeps the columns that `method` chooses: a name, `{"use": name, ...}` or a ColumnMethod."""

    def __init__(
        self, method: Spec = "relieff", scaling: Scaling = "min-max", random_state: Any = 0
    ) -> None:
        self.method = method
        self.scaling = scaling
        self.random_state = random_state

    def _select_columns(self, understood: Understood) -> Ints:
        table = understood.table.take(understood.table.canonical_order())
        encoded, rng = _encode(table, self.scaling), _generator(self.random_state)
        kept = column_method(self.method).select_columns(encoded, rng)
        return np.array([table.columns[column].position for column in kept])


def _encode(table: Table, scaling: Scaling) -> EncodedTable:
    return Encoding.fit(table, Settings.of(scaling=scaling).scaling or "min-max").encode(table)


def _generator(random_state: Any) -> Generator:
    return np.random.default_rng(check_random_state(random_state).randint(2**31 - 1))

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ateam import Selection

positions = st.lists(st.integers(0, 300), min_size=1)


@given(positions, positions)
def test_order_and_repeats_make_no_difference(rows, columns):
    selection = Selection(rows, columns)
    assert selection.rows.tolist() == sorted(set(rows))
    assert selection.cells == len(set(rows)) * len(set(columns))
    twins = [Selection(rows[::-1] + rows, columns[::-1]), pickle.loads(pickle.dumps(selection))]
    assert len({selection, *twins}) == 1


def test_rows_are_not_mistaken_for_columns():
    assert Selection([1, 2], [3]) != Selection([1], [2, 3])


def test_it_cannot_be_changed():
    with pytest.raises(ValueError, match="read-only"):
        Selection([1], [2]).rows[0] = 5

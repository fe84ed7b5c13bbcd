import pytest
from hypothesis import given
from hypothesis import strategies as st

from ateam import Selection
from ateam.memory.frontier import Point, choose, default_tolerance


def point(rows, columns, score, keeps_rare_classes=True):
    return Point(rows, Selection(range(rows), range(columns)), "min-max", score, keeps_rare_classes)


points = st.lists(
    st.builds(point, st.integers(1, 30), st.integers(1, 5), st.floats(0, 1)), min_size=1, max_size=8
)


@given(points, st.floats(0, 0.3))
def test_the_choice_is_within_tolerance_and_nothing_smaller_is(frontier, tolerance):
    chosen, floor = choose(frontier, tolerance), max(each.score for each in frontier) - tolerance
    assert chosen.score >= floor - 1e-9
    smaller = [each for each in frontier if each.selection.cells < chosen.selection.cells]
    assert all(each.score < floor for each in smaller)


def test_size_is_rows_times_columns():
    assert choose([point(4, 10, 0.9), point(8, 2, 0.9)], 0).limit == 8


def test_a_rare_class_is_not_given_up_for_size():
    assert (
        choose([point(4, 2, 0.99, keeps_rare_classes=False), point(50, 2, 0.98)], 0.1).limit == 50
    )


def test_the_default_tolerance_shrinks_with_the_error():
    assert [default_tolerance(best) for best in (0.7, 0.98, 1)] == pytest.approx(
        [0.01, 0.004, 0.001]
    )
    assert choose([point(4, 2, 0.795), point(50, 2, 0.8)], None).limit == 4
    assert choose([point(4, 2, 0.994), point(50, 2, 0.999)], None).limit == 50

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ateam.tables.strata import class_quotas, ranks_within
from tests.samples import encoded


@given(st.lists(st.integers(1, 60), min_size=1, max_size=8), st.integers(1, 200))
def test_quotas_add_up_and_leave_no_class_out(counts, size):
    labels = np.repeat(np.arange(len(counts)), counts)
    quotas = list(class_quotas(encoded(labels[:, None], labels), size))
    assert sum(count for _, count in quotas) == min(max(size, len(counts)), len(labels))
    assert all(1 <= count <= len(rows) for rows, count in quotas)


@given(st.lists(st.integers(0, 4)))
def test_ranks_within(groups):
    earlier = [groups[:at].count(group) for at, group in enumerate(groups)]
    assert ranks_within(np.array(groups, int)).tolist() == earlier

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ateam.classifiers import classifier_from
from ateam.classifiers.districts import Districts
from ateam.distances import nearest_rows
from tests.samples import blobs, encoded


@given(
    seed=st.integers(0, 10**6),
    n_rows=st.sampled_from([1, 70, 900, 2500]),
    n_columns=st.integers(1, 9),
    n_values=st.sampled_from([2, 5, 1000]),
    categorical=st.sets(st.integers(0, 3)),
)
def test_the_index_finds_what_a_plain_search_does_ties_included(
    seed, n_rows, n_columns, n_values, categorical
):
    values = np.random.default_rng(seed).integers(n_values, size=(n_rows + 200, n_columns))
    table = encoded(values, np.arange(len(values)) % 2, categorical)
    kept, queries = table.take(slice(n_rows)), table.take(slice(n_rows - 1, None))
    assert (
        Districts(kept).nearest(queries).tolist() == nearest_rows(kept, queries)[0][:, 0].tolist()
    )


def test_1nn_answers_a_large_batch_as_it_does_small_ones():
    table = encoded(*blobs(2000, spread=2))
    model, new = classifier_from("1nn").fit(table.take(slice(1500))), table.take(slice(1500, None))
    small = [model.predict(new.take(slice(start, start + 100))) for start in range(0, 500, 100)]
    assert model.predict(new).tolist() == np.concatenate(small).tolist()

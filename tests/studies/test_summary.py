"""Ranks, tests and tables."""

import numpy as np
import pytest
from scipy import stats

from ateam.studies.record import Entry
from ateam.studies.statistics import compare, holm


def compared(**scores):
    return compare(
        "1nn",
        [
            Entry(data=str(at), method=method, cells=1, failed=0, score=score)
            for method, own in scores.items()
            for at, score in enumerate(own)
        ],
    )


def test_holm_steps_down_and_never_falls():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_a_method_that_always_wins_has_rank_one_and_the_exact_p():
    base = np.linspace(0.5, 0.6, 8)
    gaps = np.arange(1, 9) / 100
    found = compared(worst=base - gaps, best=base + gaps, middle=base)
    assert list(found.mean_ranks.items()) == [("best", 1), ("middle", 2), ("worst", 3)]
    assert found.friedman_p == pytest.approx(stats.chi2.sf(16, 2))
    assert found.critical_difference == pytest.approx(2.343 * (3 * 4 / (6 * 8)) ** 0.5, abs=1e-3)
    for pair in found.pairs:
        assert (pair.wins, pair.losses, pair.p, pair.holm_p) == (8, 0, 2 / 256, 6 / 256)


def test_scores_that_differ_by_rounding_alone_tie():
    found = compared(a=[0.1 + 0.2, 0.5], b=[0.3, 0.5], c=[0.3, 0.5])
    assert set(found.mean_ranks.values()) == {2}
    assert found.friedman_p == 1 and {pair.p for pair in found.pairs} == {1}


def test_one_data_set_gets_ranks_but_no_tests():
    found = compared(a=[0.9], b=[0.8], c=[0.7])
    assert found.mean_ranks["c"] == 3 and found.friedman_p is None and not found.pairs


def test_the_tables_show_the_cells_means(run):
    study = run(["full", "cnn"], data=["sklearn:iris", "sklearn:wine"])
    own = study.cells.query("method == 'cnn' and data == 'wine'")
    mean, spread = f"{100 * own.score.mean():.1f}", f"{100 * own.score.std():.1f}"
    markdown = (study.folder / "summary.md").read_text("utf-8")
    assert f"{mean} ± {spread}" in markdown
    assert f"| {100 * own.row_share.mean():.1f} / 100 |" in markdown
    assert rf"{mean} $\pm$ {spread}" in (study.folder / "summary.tex").read_text("utf-8")
    assert len(study.record.data[0].hash) == 64 and "numpy" in study.record.versions


def test_search_costs_are_shown_only_for_one_objective(run):
    shared = {"max_rows": 6, "scaling": "min-max"}
    assert "Cost that" in str(run(["ateam"], sweep={"population": [1, 2]}, **shared))
    assert "Cost that" not in str(run(["ateam"], sweep={"max_rows": [6, 9]}, **shared))


def test_names_stay_text_in_every_format(run):
    folder = run([{"use": "full", "name": "=a|<b>_&\\input{x}%"}]).folder
    assert ",'=a|" in (folder / "results.csv").read_text()
    assert r"| =a\|&lt;b>\_&amp;\\input{x}% |" in (folder / "summary.md").read_text("utf-8")
    latex = r"=a\textbar{}\textless{}b\textgreater{}\_\&\textbackslash{}input\{x\}\% &"
    assert latex in (folder / "summary.tex").read_text("utf-8")

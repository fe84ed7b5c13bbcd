from statistics import fmean

import pytest

import ateam
from ateam.report import plots
from ateam.report.experiment import page_of
from ateam.report.experiment.ranks import alike
from ateam.studies.statistics import compare
from tests.report.samples import record_in, text_of, traces_of


def test_it_opens_with_the_best_method_and_claims_no_more_than_the_tests(experiment):
    ranks = record_in(experiment)["comparisons"][0]["mean_ranks"]
    leaders = [name for name, rank in ranks.items() if rank == min(ranks.values())]
    assert text_of(experiment, "h1").startswith(tuple(f"With 1nn, {name} " for name in leaders))
    assert "though not significantly" in text_of(experiment, "h1")


def test_the_plots_hold_the_cells_means(experiment):
    study, figures = ateam.read_study(experiment), plots(experiment)
    assert list(figures) == ["size", "time", "ranks", "sweep-rows.size", "sweep-pick"]
    (sweep,) = figures["sweep-rows.size"].data
    assert sweep.x == (6, 24)
    assert sweep.y == pytest.approx(study.cells.groupby("sweep.rows.size").score.mean().tolist())
    assert figures["size"].data[0].x == (100,)
    assert fmean(figures["time"].data[0].x) == pytest.approx(study.cells.cpu_seconds.mean(), 0.1)
    ranks = study.record.comparisons[0].mean_ranks
    assert traces_of(study.plot("ranks"))["mean rank"].x == tuple(ranks.values())


@pytest.mark.parametrize(
    ("critical", "groups"), [(0.4, []), (1.1, [(0, 1), (1, 2)]), (1.6, [(0, 2)]), (9, [(0, 3)])]
)
def test_a_bar_joins_each_longest_run_within_the_critical_difference(critical, groups):
    assert alike([1, 1.5, 2.5, 5], critical) == groups


def test_the_settings_shown_make_the_same_cells(experiment, tmp_path):
    (tmp_path / "experiment.yaml").write_text(text_of(experiment, "code"), encoding="utf-8")
    again = ateam.run_experiment(tmp_path / "experiment.yaml", tmp_path / "again").cells
    facts = ["data", "method", "fold", "score", "rows"]
    assert again[facts].equals(ateam.read_study(experiment).cells[facts])


def test_each_classifier_has_its_own_plots_and_failed_methods_have_none(experiment):
    record = ateam.read_study(experiment).record
    (first,) = record.comparisons
    failed = [entry.model_copy(update={"failed": 2, "score": None}) for entry in first.entries]
    comparisons = [compare("svm", failed), first, compare("tree", failed[:2] + first.entries[2:])]
    page = page_of(record.model_copy(update={"comparisons": comparisons}))
    assert page.answer == "With svm, every method failed in some cell."
    assert "time/svm" not in page.figures
    assert [len(page.plot(f"time/{name}").data[0].x) for name in ("1nn", "tree")] == [5, 4]

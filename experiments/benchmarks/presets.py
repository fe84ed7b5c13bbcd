"""Every classifier preset at a tenth of the rows, beside random rows and the full table.

Accuracy is that of `ReducedClassifier(preset, max_rows=0.1)` on held-out folds, with defaults
otherwise. Random rows fill the limit, so they are never fewer than the searched ones; they keep
the classes' shares and all columns, and five draws are averaged. Times are CPU seconds for one
fit. The quick form tries two presets.
"""

from functools import cache
from importlib.util import find_spec

from ateam.classifiers import PRESETS
from experiments.benchmarks.common import SMALL, load, show, verdict
from experiments.benchmarks.trees import HEADER, cross_validate, mean

SLOWEST = 20
"""Times the tree's run on 5,000 rows."""
CENTRES_GAIN = 2


def run(quick: bool) -> None:
    names = [name for name in PRESETS if name != "xgboost" or find_spec("xgboost")]
    names = ["tree", "rbf"] if quick else names
    measured = cache(cross_validate)
    sets = [("credit", 1 if quick else 5), ("waveform", 1 if quick else 2)]
    for data, n_folds in sets:
        title = f"{data} ({len(load(data)[1]):,} rows), {n_folds} of ten folds"
        show(title, ["preset", *HEADER], ((name, *measured(name, data, n_folds)) for name in names))

    def verdicts(name: str) -> tuple[str, float, str, float, str]:
        small, large = (measured(name, *each) for each in sets)
        both, times = mean([small, large]), large.seconds / measured("tree", *sets[1]).seconds
        gain = both.searched - both.random
        return name, gain, verdict(gain >= 0), times, verdict(times <= SLOWEST)

    show(
        f"At or above random rows on average, in at most {SLOWEST} times the tree's time",
        ["preset", "points over random rows", "target", "times the tree's on waveform", "target"],
        map(verdicts, names),
    )
    centres = {name: cross_validate("rbf", name, 1 if quick else None) for name in SMALL}
    overall = mean(centres.values())
    met = verdict(overall.searched >= overall.random + CENTRES_GAIN)
    show(
        f"rbf: searched centres {CENTRES_GAIN} points above random ones",
        ["set", *HEADER, "target"],
        [*((name, *each, "") for name, each in centres.items()), ("mean", *overall, met)],
    )

"""Every command, Python entry point, shape, format and preset, each beside a baseline.

The tables are generated (see `generated.py`), and no default was chosen on them. Settings are the
defaults, with one worker, but the presets and the experiment (full table, random rows and the team,
in two folds) run at fast effort. Times are CPU time, from one call or, under 0.05 s, the mean of
many. Only a command's time includes imports. Accuracy is on a fifth of the rows, at most 2,000; in
the table of repeated rows, these have copies among the training rows.

"1-NN" is scikit-learn's on the full table, with min-max scaled numbers and one-hot text. A baseline
is the nearest everyday job, not the same one: no peer searches rows and columns together. The quick
form keeps to the small tables, two commands and three presets. The `presets` benchmark times the
presets on a large table.
"""

import pickle
import sys
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml
from imblearn.under_sampling import EditedNearestNeighbours
from sklearn.ensemble import IsolationForest, RandomForestClassifier
from sklearn.feature_selection import RFE
from sklearn.model_selection import cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

import ateam
from ateam.classifiers import PRESETS
from ateam.outliers import find_outliers
from ateam.tables.sources import open_source
from experiments.benchmarks.common import Fold, Timed, show, timed, timed_command, verdict
from experiments.benchmarks.fits import plain_1nn
from experiments.benchmarks.formats import FORMATS
from experiments.benchmarks.generated import SHAPES, generate, held_out, numbers

Line = tuple[Any, ...]
Action = Callable[[], Any]

BESIDE = ("rows", "s", "baseline", "its s", "ratio")
EXPERIMENT = {"methods": ["full", "random", "ateam"], "folds": 2, "effort": "fast", "workers": 1}


def run(quick: bool) -> None:
    sizes = (False,) if quick else (False, True)
    _shapes(sizes)
    with TemporaryDirectory() as name:
        folders = {large: _files(Path(name) / str(large), large) for large in sizes}
        title = "on the mixed tables"
        list(_python(folders[False], False, repeated=False))  # imports, and the kernels
        lines = (line for large in sizes for line in _python(folders[large], large))
        show(f"Python, {title}", ("call", *BESIDE), lines)
        show(f"Commands, {title}", ("command", *BESIDE), _commands(folders, quick))
        lines = (line for large in sizes for line in _formats(folders[large], large))
        show("Reading and understanding a file of 10 columns", ("format", *BESIDE), lines)
    names = [name for name in PRESETS if name != "xgboost" or find_spec("xgboost")]
    header = ("preset", "fit s", "times 1nn's", "kept", "accuracy", "full table, validated")
    title = "Presets at fast effort, on the small mixed table"
    show(title, header, _presets(names[:3] if quick else names))


def _measured(action: Action, repeated: bool = True) -> Timed:
    done = timed(action)
    if done.cpu_seconds > 0.05 or not repeated:
        return done
    count = min(round(0.05 / max(done.cpu_seconds, 1e-6)), 200)
    together = timed(lambda: [action() for _ in range(count)])
    return done._replace(cpu_seconds=together.cpu_seconds / count)


def _beside(name: str, n_rows: int, ours: Timed, baseline: str, theirs: Timed) -> Line:
    seconds = [f"{each.cpu_seconds:.3g}" for each in (ours, theirs)]
    ratio = ours.cpu_seconds / theirs.cpu_seconds
    return f"`{name}`", f"{n_rows:,}" if n_rows else "", seconds[0], baseline, seconds[1], ratio


def _marks(model: Any, fold: Fold) -> tuple[str, float]:
    kept = f"{len(model.rows_):,} x {len(model.columns_)}"
    return kept, 100 * model.score(fold.test, fold.test_labels)


def _shapes(sizes: tuple[bool, ...]) -> None:
    ateam.ReducedClassifier(effort="fast").fit(*held_out("mixed", False)[:2])
    fitting, predicting, growing = [], [], []
    for shape in SHAPES:
        seconds, cells = [], []
        for large in sizes:
            fold = held_out(shape, large)
            X, y, new, answers = fold
            ours = timed(ateam.ReducedClassifier().fit, X, y)
            plain = plain_1nn().set_params(columntransformer__remainder__sparse_output=True)
            theirs = timed(plain.fit, X, y)
            scored = timed(plain.score, new, answers)
            table = shape, f"{len(X):,} x {X.shape[1]:,}"
            baseline = theirs.cpu_seconds + scored.cpu_seconds, 100 * scored.value
            fitting.append((*table, ours.cpu_seconds, *_marks(ours.value, fold), *baseline))
            one, their_one, every = (
                1000 * _measured(partial(model.predict, rows)).cpu_seconds
                for model, rows in ((ours.value, new[:1]), (plain, new[:1]), (ours.value, new))
            )
            predicting.append((*table, one, their_one, every, 1000 * scored.cpu_seconds))
            seconds.append(ours.cpu_seconds)
            cells.append(X.size)
        slower, larger = seconds[-1] / seconds[0], cells[-1] / cells[0]
        growing.append((shape, larger, slower, verdict(slower <= larger)))
    header = ("shape", "table", "fit s", "kept", "accuracy", "1-NN fit and score s", "its accuracy")
    show("`ReducedClassifier.fit`", header, fitting)
    header = ("shape", "table", "one row ms", "1-NN ms", "held-out rows ms", "1-NN ms")
    show("`ReducedClassifier.predict`", header, predicting)
    if len(sizes) > 1:
        header = ("shape", "times the cells", "times the time", "grows no faster than the table")
        show("From the small table to the large one", header, growing)


def _files(folder: Path, large: bool) -> Path:
    folder.mkdir()
    table = generate("mixed", large)
    for name, part in {"table": table, "north": table[::2], "south": table[1::2]}.items():
        part.to_csv(folder / f"{name}.csv", index=False)
    (folder / "study.yaml").write_text(yaml.safe_dump({"data": ["table.csv"], **EXPERIMENT}))
    return folder


def _python(folder: Path, large: bool, repeated: bool = True) -> Iterator[Line]:
    table = generate("mixed", large)
    X, y = table.drop(columns="class"), table["class"]
    plain, measure = plain_1nn().fit(X, y), partial(_measured, repeated=repeated)
    encoded, pickled = plain[0].transform(X), pickle.dumps(plain)
    rows, columns = ateam.InstanceSelector(), ateam.AttributeSelector()
    eliminator = make_pipeline(plain_1nn()[0], RFE(DecisionTreeClassifier(), step=0.2))

    def line(name: str, ours: Action, baseline: str, theirs: Action | Timed) -> Line:
        theirs = theirs if isinstance(theirs, Timed) else measure(theirs)
        return _beside(name, len(table), measure(ours), baseline, theirs)

    forest = "a random forest's fit", measure(lambda: RandomForestClassifier().fit(encoded, y))
    out = folder / "reduced"
    yield line(
        "reduce, saved", lambda: ateam.reduce(X, y, workers=1, out=out, overwrite=True), *forest
    )
    yield line("load", lambda: ateam.load(out), "unpickling 1-NN", lambda: pickle.loads(pickled))
    loaded = ateam.load(out)
    yield line("Result.predict", lambda: loaded.predict(X), "1-NN", lambda: plain.predict(X))
    edited = "imbalanced-learn's ENN", lambda: EditedNearestNeighbours().fit_resample(encoded, y)
    yield line("InstanceSelector.fit_resample", lambda: rows.fit_resample(X, y), *edited)
    rival = "RFE of a tree"
    yield line(
        "AttributeSelector.fit", lambda: columns.fit(X, y), rival, lambda: eliminator.fit(X, y)
    )
    yield line(
        "AttributeSelector.transform",
        lambda: columns.transform(X),
        rival,
        lambda: eliminator.transform(X),
    )
    sites = [(X[start::2], y[start::2]) for start in (0, 1)]
    yield line("reduce_sites", lambda: ateam.reduce_sites(sites, workers=1), *forest)
    yield line(
        "run_experiment",
        lambda: ateam.run_experiment(folder / "study.yaml", folder / "study", overwrite=True),
        "`cross_validate` of 1-NN",
        lambda: cross_validate(plain_1nn(), X, y, cv=EXPERIMENT["folds"]),
    )
    isolating = "an isolation forest", lambda: IsolationForest().fit_predict(encoded)
    yield line("find_outliers", lambda: find_outliers(X, y), *isolating)


def _commands(folders: dict[bool, Path], quick: bool) -> Iterator[Line]:
    baseline = "`import sklearn.neighbors`"
    importing = timed_command(sys.executable, "-c", baseline.strip("`"))
    commands = [
        "inspect table.csv",
        "predict reduced table.csv",
        "reduce table.csv --workers 1 --out again",
        "report again",
        "outliers table.csv",
        "run study.yaml --out compared",
        "sites north.csv south.csv --workers 1 --out joint",
    ]
    for large, folder in folders.items():
        for command in commands[:2] if quick else commands + ["list", "schema"] * (not large):
            words = command.split()
            done = timed_command(sys.executable, "-m", "ateam", *words, cwd=folder)
            n_rows = len(generate("mixed", large)) if words[1:] else 0
            yield _beside(f"ateam {words[0]}", n_rows, done, baseline, importing)


def _formats(folder: Path, large: bool) -> Iterator[Line]:
    table = numbers(30_000 if large else 500, 10)
    for suffix, (write, peer, read) in FORMATS.items():
        path = folder / f"numbers.{suffix}"
        write(table, path)
        ours, theirs = partial(open_source, path), partial(read, path)
        if not large:
            ours(), theirs()  # imports
        done = _measured(ours)
        assert done.value.understood.table.values.shape == (len(table), 10)
        yield _beside(suffix, len(table), done, peer, _measured(theirs))


def _presets(names: list[str]) -> Iterator[Line]:
    fold, times = held_out("mixed", False), []
    for name in names:
        model = ateam.ReducedClassifier(name, effort="fast")
        times.append(timed(model.fit, fold.train, fold.train_labels).cpu_seconds)
        full = 100 * model.frontier_[-1].score
        yield name, times[-1], times[-1] / times[0], *_marks(model, fold), full

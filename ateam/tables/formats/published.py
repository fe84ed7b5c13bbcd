"""Data sets that scikit-learn bundles or fetches."""

from sklearn import datasets

from ateam.errors import InputError, suggestion
from ateam.tables.in_memory import FrameTable
from ateam.tables.limits import check_shape
from ateam.tables.raw import RawTable

BUNDLED = ("breast_cancer", "digits", "iris", "wine")


def read_bundled(name: str) -> RawTable:
    wanted = name.lower().replace("-", "_").removeprefix("load_")
    if wanted not in BUNDLED:
        raise InputError(
            f"scikit-learn bundles no classification set {name!r}. {suggestion(name, BUNDLED)}"
        )
    return FrameTable(getattr(datasets, f"load_{wanted}")(as_frame=True).frame)


def read_openml(name: str) -> RawTable:
    which = {"data_id": int(name)} if name.isdecimal() else {"name": name}
    try:
        fetched = datasets.fetch_openml(**which, as_frame="auto", n_retries=1)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot get {name!r} from OpenML: {error}") from None
    frame = fetched.frame
    if frame is None:  # a sparse set
        import pandas as pd

        check_shape(*fetched.data.shape)
        frame = pd.DataFrame(fetched.data.toarray(), columns=fetched.feature_names)
        if len(fetched.target_names) == 1:
            frame[fetched.target_names[0]] = fetched.target
    table = FrameTable(frame)
    if fetched.target_names:
        table.declared_target = table.find(fetched.target_names[-1])
        table.target_basis = "declared by OpenML"
    return table

"""The target's classes."""

import re
import unicodedata
from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ateam.arrays import Ints
from ateam.errors import InputError
from ateam.tables.limits import MOST_CLASSES
from ateam.tables.texts import GAP_WORDS, PLAIN_NUMBER, Texts, category_of, usual_spellings


class TargetError(InputError):
    """The target's column holds no classes."""


class Labels(NamedTuple):
    codes: Ints
    """int32 indices into `classes`, and -1 for a row without a label."""
    classes: NDArray[Any]
    notices: tuple[str, ...] = ()


def labels_from_vector(y: Any) -> Labels:
    """Labels given in Python, which keep their type."""
    is_list = isinstance(y, list | tuple)
    vector = np.asarray(y)
    if is_list and vector.dtype.kind == "U" and not all(isinstance(label, str) for label in y):
        vector = np.array(y, object)  # numpy would turn a NaN among texts into "nan"
    if vector.ndim == 2 and vector.shape[1] == 1:
        vector = vector[:, 0]
    if vector.ndim != 1:
        raise InputError(f"y should be a 1d array of labels, but its shape is {vector.shape}.")
    if vector.dtype.kind == "c":
        raise InputError("Complex data not supported: the labels are complex numbers.")
    if vector.dtype.kind in "OT":
        return _from_objects(vector.tolist())
    missing = vector == "" if vector.dtype.kind == "U" else vector != vector
    classes, inverse = np.unique(vector[~missing], return_inverse=True)
    codes = np.full(len(vector), -1, np.int32)
    codes[~missing] = inverse
    if classes.dtype.kind == "f" and missing.any() and _holds_integers(y):
        classes = classes.astype(np.int64)
    return Labels(codes, classes)


def _holds_integers(y: Any) -> bool:
    """Whether this is a series of integers with gaps, which numpy turns into floats."""
    dtype = getattr(y, "dtype", None)
    return "int" in str(getattr(getattr(dtype, "categories", None), "dtype", dtype)).lower()


def _from_objects(labels: list[Any]) -> Labels:
    try:
        distinct = [label for label in dict.fromkeys(labels) if not _is_missing(label)]
        distinct.sort(key=lambda label: (isinstance(label, str), label))
    except TypeError:
        raise InputError("Unknown label type: a label must be a number or a text.") from None
    index = {label: at for at, label in enumerate(distinct)}
    codes = np.array([index.get(label, -1) for label in labels], np.int32)
    if all(isinstance(label, int | float | np.number | np.bool_) for label in distinct):
        return Labels(codes, np.array(distinct))
    return Labels(codes, np.fromiter(distinct, object))


def _is_missing(label: Any) -> bool:
    # pandas' NA is neither equal nor unequal to anything.
    return label is None or str(label) in ("", "<NA>") or bool(label != label)


def labels_from_texts(texts: Texts, typed: bool = True) -> Labels:
    """Labels read from a file. If `typed`, they are numbers where that keeps their spelling."""
    words = [unicodedata.normalize("NFC", word).strip() for word in texts.words]
    gaps = set(GAP_WORDS)
    others = set(words) - gaps
    if len(others) > 1 and all(
        len(word) == 2 and word.isalpha() and word.isupper() for word in others
    ):
        gaps.remove("NA")  # North America, or Namibia
    counts: Counter[str] = Counter()
    for word, count in zip(words, texts.counts().tolist(), strict=True):
        if word not in gaps:
            counts[word] += count
    usual: dict[str, str] = {}
    spelt = {}
    for word, same_as in usual_spellings(counts).items():
        # 1 and 1.0 are one class. 01 and 1.10 are codes of their own.
        spelt[word] = usual.setdefault(re.sub(r"(?<=\d)\.0+$", "", same_as), word)
    merged = [f"The label {word!r} is read as {to!r}." for word, to in spelt.items() if word != to]
    names = sorted(usual.values())
    classes = _typed(names) if typed else np.array(names, object)
    order = np.argsort(classes, kind="stable")
    index = {names[at]: rank for rank, at in enumerate(order.tolist())}
    per_word = [index[spelt[word]] if word in spelt else -1 for word in words]
    return Labels(
        np.array([*per_word, -1], np.int32)[texts.codes], classes[order], tuple(merged[:5])
    )


def _typed(names: list[str]) -> NDArray[Any]:
    if set(names) == {"False", "True"}:
        return np.array([name == "True" for name in names])
    if all(len(name) < 19 and PLAIN_NUMBER.fullmatch(name) for name in names):
        if all(name == category_of(name) and name.lstrip("-").isdigit() for name in names):
            return np.array([int(name) for name in names])
        if all(name == str(float(name)) for name in names):
            return np.array([float(name) for name in names])
    return np.array(names, object)


def check_classes(labels: Labels, target: str, insisted: bool) -> None:
    """Refuse a target that is no set of classes. `insisted`: the user called it categorical."""
    classes = labels.classes
    counts = np.bincount(labels.codes + 1)[1:]
    n_rows = int(counts.sum())
    if not len(classes):
        raise TargetError(f"The target {target!r} is empty (all NaN): no row has a label.")
    if classes.dtype.kind == "f" and np.isinf(classes).any():
        raise TargetError(f"The target {target!r} contains infinity, which is no class.")
    if len(classes) == 1:
        rows = " (the table has 1 sample)" if n_rows == 1 else ""
        raise TargetError(
            f"The target {target!r} has only one class, {classes.tolist()[0]!r}{rows}. "
            "Classifying takes two or more."
        )
    values = f"{len(classes):,} different values in {n_rows:,} rows"
    if not insisted and _is_continuous(classes, counts):
        raise TargetError(
            f"Unknown label type: the target {target!r} is continuous ({values}). If its values "
            "are classes, list it as categorical."
        )
    if not insisted and len(classes) > max(20, 0.9 * n_rows):
        raise TargetError(
            f"The target {target!r} has {values}, like an id or free text. If they are "
            "classes, list it as categorical."
        )
    if len(classes) > MOST_CLASSES:
        raise TargetError(
            f"The target {target!r} has {len(classes):,} classes; the limit is {MOST_CLASSES:,}."
        )


def _is_continuous(classes: NDArray[Any], counts: Ints) -> bool:
    if classes.dtype.kind in "OU":
        spelt = [str(label).replace(",", ".") for label in classes[:1000]]
        if not all(map(PLAIN_NUMBER.fullmatch, spelt)):
            return False
        classes = np.array(spelt, float)
    if classes.dtype.kind not in "iuf":
        return False
    if (classes != np.rint(classes)).any():  # a few grades, such as 3.5 stars, are classes
        return bool(len(counts) > min(20, counts.sum() / 4))
    many = len(counts) > max(20, np.sqrt(counts.sum()))
    return bool(many and np.mean(counts == 1) > 0.25)

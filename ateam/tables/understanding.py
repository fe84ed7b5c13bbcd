"""From a raw table and its labels to a Table, with an account of what was done."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ateam.arrays import Ints
from ateam.decoding import WESTERN
from ateam.errors import InputError
from ateam.settings import Reading
from ateam.tables.identifiers import follows_the_order
from ateam.tables.kinds import as_categories
from ateam.tables.labels import Labels, TargetError, check_classes
from ateam.tables.limits import check_shape
from ateam.tables.raw import RawTable
from ateam.tables.table import Column, Table
from ateam.tables.texts import Texts
from ateam.tables.values import ColumnReader
from ateam.wording import first_few


@dataclass(frozen=True, eq=False)
class Understood:
    """A Table, and how it came from its source."""

    table: Table
    n_rows: int
    """The source's data rows, with or without a label."""
    names: tuple[str, ...]
    """All columns but the target."""
    named: bool
    """Whether the source had names; if not, they are x1, x2 and so on."""
    target: str
    set_aside: dict[str, str]
    """The reason for each column that is not in the Table."""
    notices: tuple[str, ...]
    encoding: str = WESTERN
    """The code page to expect of a file of new rows."""
    target_at: int | None = None
    """The target's position among the source's columns, or None if the labels came apart."""
    target_basis: str = ""
    """Why the target is that column, if the user named none."""

    def describe(self) -> dict[str, Any]:
        """What `ateam inspect --json` prints."""
        table = self.table
        gaps = np.isnan(table.values).sum(axis=0).tolist()
        counts = np.bincount(table.labels, minlength=len(table.classes)).tolist()
        return {
            "table": {
                "rows": self.n_rows,
                "columns": len(self.names),
                "classes": len(table.classes),
                "target": self.target,
            },
            "target_basis": self.target_basis,
            "columns": [
                {"name": column.name, "kind": column.kind, "gaps": n_gaps}
                | ({"categories": len(column.categories)} if column.kind == "category" else {})
                for column, n_gaps in zip(table.columns, gaps, strict=True)
            ],
            "class_counts": dict(zip(map(str, table.classes.tolist()), counts, strict=True)),
            "set_aside": self.set_aside,
            "notices": list(self.notices),
        }


def understand_with_target(
    raw: RawTable, reading: Reading, groups: Texts | None = None
) -> Understood:
    """Understand a table that holds its own target."""
    _check_size(raw, n_columns=len(raw.names) - 1)
    target = target_position(raw, reading)
    try:
        understood = understand(raw, raw.labels(target), raw.names[target], reading, target, groups)
    except TargetError as error:
        if reading.target is not None:
            raise
        raise InputError(
            f"{error} No target was named, so {raw.target_basis} was taken: give --target."
        ) from None
    basis = raw.target_basis if reading.target is None else ""
    return replace(understood, target_basis=basis)


def target_position(raw: RawTable, reading: Reading) -> int:
    if reading.target is not None:
        return raw.find(reading.target)
    return raw.declared_target % len(raw.names)


def understand(
    raw: RawTable,
    labels: Labels,
    target: str,
    reading: Reading,
    target_at: int | None = None,
    groups: Texts | None = None,
) -> Understood:
    """`target_at` is where the raw table holds the target, if it does."""
    others = [at for at in range(len(raw.names)) if at != target_at]
    _check_size(raw, len(others))
    for what, given in (("labels", labels), ("groups", groups)):
        if given is not None and len(given.codes) != raw.n_rows:
            raise InputError(
                f"Found inconsistent numbers of samples: {raw.n_rows:,} rows, but "
                f"{len(given.codes):,} {what}."
            )
    insisted = target in reading.categorical
    keep, ignore, categorical = (
        {raw.find(name) for name in names if name != target or target_at is not None}
        for names in (reading.keep, reading.ignore, reading.categorical)
    )
    check_classes(labels, target, insisted or target_at in categorical)
    aside = dict.fromkeys(ignore, "ignored")
    if reading.groups is not None:
        aside[raw.find(reading.groups)] = "groups"
        groups = raw.texts(raw.find(reading.groups))
    if target_at in aside:
        raise InputError(f"{target!r} is the target, so it cannot be ignored or give the groups.")
    for at in keep & ignore:
        raise InputError(f"Column {raw.names[at]!r} cannot be both kept and ignored.")

    positions = np.flatnonzero(labels.codes >= 0)
    rows = None if len(positions) == raw.n_rows else positions
    columns = {
        at: Column(raw.names[at], position, required=at in keep, decimal=raw.decimal or ".")
        for position, at in enumerate(others)
        if at in keep or at not in aside
    }
    reader = ColumnReader(raw, rows, columns, categorical)
    aside = {at: why for at, why in aside.items() if at not in keep} | reader.useless
    set_aside = {raw.names[at]: aside[at] for at in sorted(aside)}
    usable = [index for index, at in enumerate(columns) if at not in aside]
    if not usable:
        raise InputError(
            f"No column is left to learn from: {listed_reasons(set_aside)}. Name a column under "
            "keep to use it all the same."
        )
    table = Table(
        values=reader.take_values(usable),
        labels=labels.codes[positions],
        columns=tuple(reader.columns[index] for index in usable),
        classes=labels.classes,
        positions=positions,
        groups=None if groups is None else _group_numbers(groups)[positions],
    )
    notices = [*raw.notices, *labels.notices, *reader.notices]
    lone = table.classes[np.bincount(table.labels, minlength=len(table.classes)) == 1].tolist()
    if lone and len(table) >= 10 * len(table.classes):  # perhaps a slip, or a row of subtotals
        notices.append(f"Classes with a single row: {first_few(list(map(repr, lone)), 5)}.")
    if rising := follows_the_order(table.values, table.labels, len(table.classes)):
        notices.append(
            f"The rows are sorted by class, and {table.columns[rising[0]].name!r} rises from row "
            "to row, so it gives the class away. If it is an id or a time stamp, ignore it."
        )
    if rows is not None:
        notices.append(f"Rows without a label are left out: {raw.n_rows - len(rows):,}.")
    if reader.useless:
        useless = {raw.names[at]: why for at, why in sorted(reader.useless.items())}
        notices.append(f"Set aside: {listed_reasons(useless)}.")
    names = tuple(raw.names[at] for at in others)
    return Understood(
        table,
        raw.n_rows,
        names,
        raw.named,
        target,
        set_aside,
        tuple(notices),
        reading.encoding,
        target_at,
    )


def _check_size(raw: RawTable, n_columns: int) -> None:
    if not raw.n_rows:
        raise InputError("The table is empty: it has no rows.")
    if n_columns < 1:
        raise InputError(
            "The table has no column besides the target: 0 feature(s) "
            f"(shape=({raw.n_rows}, 0)) while a minimum of 1 is required."
        )
    check_shape(raw.n_rows, n_columns)


def listed_reasons(reasons: dict[str, str]) -> str:
    return first_few([f"{name} ({why})" for name, why in reasons.items()], 8)


def _group_numbers(groups: Texts) -> Ints:
    """A number for each row's group. A row without a group is a group of its own."""
    numbers = as_categories(groups, Column("", 0)).values
    gaps = np.isnan(numbers)
    numbers[gaps] = len(groups.words) + np.arange(np.count_nonzero(gaps))
    return numbers.astype(np.int64)

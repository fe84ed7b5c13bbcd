"""A site's side of reading: what it tells of its table, and the table as the sites agreed on it."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ateam.arrays import Ints
from ateam.errors import InputError
from ateam.results.predictor import Layout
from ateam.settings import ColumnName, Reading
from ateam.sites.spelling import Spellings, recoded
from ateam.tables.formats.files import read_file
from ateam.tables.frames import name_for_labels, values_for
from ateam.tables.in_memory import raw_table_of
from ateam.tables.labels import Labels, check_classes, labels_from_vector
from ateam.tables.limits import check_shape
from ateam.tables.raw import RawTable, match_name
from ateam.tables.table import Column, Table
from ateam.tables.texts import category_of
from ateam.tables.understanding import target_position
from ateam.tables.values import ColumnReader
from ateam.wording import encodable

FEW_VALUES = 30
"""A column of up to so many different numbers may hold another site's categories."""


class Sighting(NamedTuple):
    """How one site reads one column."""

    column: Column
    """Under the site's own name for it, but with its position at the first site."""
    useless: str | None
    constant: float | None
    has_few_values: bool


class Survey(NamedTuple):
    """What a site tells before anything is agreed."""

    header: Layout
    """The first site's columns, by which those of the others are found."""
    n_rows: int
    classes: NDArray[Any]
    sightings: dict[str, Sighting]
    """By the first site's names. Ignored columns and those that are not here have none."""
    extra: tuple[str, ...]
    """Columns that the first site lacks."""
    notices: tuple[str, ...]


class Plan(NamedTuple):
    """How one site reads its table into the agreed columns and classes."""

    header: Layout | None
    """None at the first site."""
    reading: Reading
    own_columns: tuple[Column, ...]
    columns: tuple[Column, ...]
    spellings: Spellings
    classes: NDArray[Any]
    class_codes: Ints
    """For each of the site's own classes, the agreed one."""

    def read(self, source: Any) -> Table:
        own = self.as_it_is(source)
        values = recoded(own.values, self.own_columns, self.columns, self.spellings)
        labels = self.class_codes[own.labels]
        return Table(values, labels, self.columns, self.classes, own.positions, own.groups)

    def as_it_is(self, source: Any) -> Table:
        """The agreed columns, with the site's own categories and classes."""
        opened = _Opened(source, self.reading, self.header)
        raw, labels = opened.raw, opened.labels
        place_of = {name: at for at, name in enumerate(raw.names)}
        here = [replace(each, position=place_of[each.name]) for each in self.own_columns]
        positions = np.flatnonzero(labels.codes >= 0)
        values = values_for(raw, here, raw.names, raw.named)[positions]
        groups = None if self.reading.groups is None else opened.groups()[positions]
        codes = labels.codes[positions]
        return Table(values, codes, self.own_columns, labels.classes, positions, groups)


def survey(source: Any, reading: Reading, header: Layout | None, texts: Collection[str]) -> Survey:
    """`texts` name the columns to read as categories, besides those that `reading` does."""
    opened = _Opened(source, reading, header)
    raw, labels, layout = opened.raw, opened.labels, opened.header
    categorical = {*opened.named(reading.categorical), *texts}
    if len(labels.classes) != 1:  # the other classes may be at other sites
        check_classes(labels, layout.target, insisted=layout.target in categorical)
    kept, ignored = opened.named(reading.keep), opened.named(reading.ignore)
    left_out = ignored | opened.named([] if reading.groups is None else [reading.groups])
    for name in left_out & {layout.target} | kept & ignored:
        raise InputError(f"Column {name!r} cannot be left out: it is the target, or to be kept.")
    wanted = {
        at: Column(raw.names[at], position, required=name in kept, decimal=raw.decimal or ".")
        for position, name in enumerate(layout.names)
        if (at := opened.places.get(name)) is not None and (name in kept or name not in left_out)
    }
    if not wanted:
        raise InputError("It has no column to learn from that the first site has too.")
    labelled = np.flatnonzero(labels.codes >= 0)
    as_texts = {opened.places[name] for name in categorical if name in opened.places}
    reader = ColumnReader(raw, labelled, wanted, as_texts)
    sightings = {}
    for at, column, values in zip(wanted, reader.columns, reader.values.T, strict=True):
        useless, few = reader.useless.get(at), len(np.unique(values)) <= FEW_VALUES
        constant = float(values[0]) if useless == "constant" else None
        sightings[layout.names[column.position]] = Sighting(column, useless, constant, few)
    notices = [*raw.notices, *labels.notices, *reader.notices]
    if len(labelled) < raw.n_rows:
        notices.append(f"Rows without a label are left out: {raw.n_rows - len(labelled):,}.")
    used = {*opened.places.values(), opened.target_at}
    return Survey(
        header=opened.header,
        n_rows=raw.n_rows,
        classes=labels.classes,
        sightings=sightings,
        extra=tuple(name for at, name in enumerate(raw.names) if at not in used),
        notices=tuple(notices),
    )


class _Opened:
    """A file, a table that holds its target, or `(X, y)`, matched with the first site's columns."""

    def __init__(self, source: Any, reading: Reading, first: Layout | None) -> None:
        self._reading = reading
        X, y = source if isinstance(source, tuple) else (source, None)
        if isinstance(X, Path):
            known = (*first.names, first.target) if first else None
            self.raw = raw = read_file(X.expanduser(), reading, known)
        else:
            self.raw = raw = raw_table_of(X)
        if not raw.n_rows:
            raise InputError("The table is empty: it has no rows.")
        check_shape(raw.n_rows, len(raw.names))
        self.header = first or _header_of(raw, y, reading)
        self._by_name = raw.named and self.header.named
        self.target_at = None if y is not None else self._target_place()
        self.labels = self._labels(y)
        self.places = self._places()
        """Where the first site's columns are here."""

    def named(self, wanted: Sequence[ColumnName]) -> set[str]:
        """Settings give columns by their names or positions at the first site."""
        names, target_at = list(self.header.names), self.header.target_at
        names.insert(len(names) if target_at is None else target_at, self.header.target)
        first = RawTable(names, 0, [False] * len(names))
        return {names[first.find(each)] for each in wanted}

    def groups(self) -> Ints:
        """A number for each row's group, the same at every site. A row without one is alone."""
        (name,) = self.named([self._reading.groups or ""])
        if name not in self.places:
            raise InputError(f"There is no column {name!r} to give the groups.")
        texts = self.raw.texts(self.places[name])
        named = map(category_of, texts.words)
        numbers = texts.spread(
            [crc32(encodable(each).encode()) if each else np.nan for each in named]
        )
        return np.where(np.isnan(numbers), 2**32 + np.arange(len(numbers)), numbers).astype(int)

    def _target_place(self) -> int:
        if self._by_name:
            return self.raw.find(self.header.target)
        target_at = self.header.target_at
        return len(self.raw.names) - 1 if target_at is None else target_at

    def _labels(self, y: Any) -> Labels:
        n_columns, expected = len(self.raw.names) - (y is None), len(self.header.names)
        if not self._by_name and n_columns != expected:
            raise InputError(
                f"It has {n_columns} columns besides the target, and the first site has "
                f"{expected}. Without names, columns are matched by position."
            )
        if self.target_at is not None:
            return self.raw.labels(self.target_at)
        labels = labels_from_vector(y)
        if len(labels.codes) != self.raw.n_rows:
            raise InputError(f"It has {self.raw.n_rows:,} rows, but {len(labels.codes):,} labels.")
        return labels

    def _places(self) -> dict[str, int]:
        names, here = self.header.names, self.raw.names
        others = [at for at in range(len(here)) if at != self.target_at]
        if not self._by_name:
            return dict(zip(names, others, strict=True))
        places, known = {here[at]: at for at in others}, set(names)
        spare = [name for name in places if name not in known]
        for name in names:
            if name not in places and (alike := match_name(name, spare)) is not None:
                places[name] = places[spare.pop(alike)]
        return {name: places[name] for name in names if name in places}


def _header_of(raw: RawTable, y: Any, reading: Reading) -> Layout:
    at = target_position(raw, reading) if y is None else None
    target = name_for_labels(raw, y, reading) if at is None else raw.names[at]
    names = tuple(name for name in raw.names if name != target)
    return Layout(names, raw.named, target, reading.encoding, at)

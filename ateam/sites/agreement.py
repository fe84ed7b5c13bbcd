"""From the sites' surveys to one set of columns and classes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ateam.errors import InputError
from ateam.results.predictor import Layout
from ateam.settings import Reading
from ateam.sites.network import Network
from ateam.sites.reading import Plan, Sighting, Survey, survey
from ateam.sites.spelling import Spellings, agreed_spellings
from ateam.tables.dates import looks_like_date
from ateam.tables.labels import labels_from_vector
from ateam.tables.numerals import looks_like_number
from ateam.tables.table import Column
from ateam.tables.understanding import listed_reasons
from ateam.wording import first_few

_UNVARIED = ("constant", "empty")
"""Reasons to set a column aside that may hold at each site, and not for them all together."""


@dataclass(frozen=True, eq=False)
class Agreement:
    """The table that the sites hold between them, and how each reads its part."""

    layout: Layout
    plans: list[Plan]
    n_rows: list[int]
    """Each site's data rows, with or without a label."""
    set_aside: dict[str, str]
    spellings: Spellings
    notices: list[str]


def agree(network: Network, reading: Reading) -> Agreement:
    """Columns have the first site's names and order, and words the first spelling met."""
    names = [site.name for site in network.sites]
    (first,) = network.ask(survey, {0: (reading, None, ())})
    headers = [None] + [first.header] * (len(names) - 1)
    others = dict.fromkeys(range(1, len(names)), (reading, first.header, ()))
    merger = _Merger(names, [first, *network.ask(survey, others)])
    if texts := merger.misread_categories():
        again = {site: (reading, header, texts) for site, header in enumerate(headers)}
        merger = _Merger(names, network.ask(survey, again), merger.set_aside)
    merged = [merger.column(name) for name in merger.usable]
    classes, class_codes = merger.classes()
    columns = tuple(column for column, _ in merged)
    plans = [
        Plan(
            header,
            reading,
            tuple(versions[site] for _, versions in merged),
            columns,
            merger.spellings,
            classes,
            class_codes[site],
        )
        for site, header in enumerate(headers)
    ]
    n_rows = [each.n_rows for each in merger.surveys]
    return Agreement(
        first.header, plans, n_rows, merger.set_aside, merger.spellings, merger.notices
    )


class _Merger:
    def __init__(
        self, sites: Sequence[str], surveys: list[Survey], set_aside: dict[str, str] | None = None
    ) -> None:
        self.sites, self.surveys = sites, surveys
        self.spellings: dict[str, dict[str, str]] = {}
        self.set_aside = self._reasons_to_set_aside() if set_aside is None else set_aside
        self.usable = [name for name in surveys[0].sightings if name not in self.set_aside]
        self.notices = [
            f"{site}: {notice}"
            for site, each in zip(sites, surveys, strict=True)
            for notice in each.notices
        ]
        unasked = {name: why for name, why in self.set_aside.items() if why != "ignored"}
        if not self.usable:
            raise InputError(f"No column is left to learn from: {listed_reasons(self.set_aside)}.")
        if unasked:
            self.notices.append(f"Set aside: {listed_reasons(unasked)}.")

    def misread_categories(self) -> list[str]:
        """Columns of categories that some site took for numbers or ids."""
        return [
            name
            for name in self.usable
            if self._kind(name) == "category"
            and any(each.column.kind != "category" for each in self._filled(name).values())
        ]

    def column(self, name: str) -> tuple[Column, list[Column]]:
        """The agreed column, and the form in which each site reads it."""
        kind, versions = self._kind(name), [each.sightings[name].column for each in self.surveys]
        if kind == "category":
            spelt = agreed_spellings([each.categories for each in versions])
            self.spellings[name] = {word: to for word, to in spelt.items() if word != to}
            self._tell_of(self.spellings[name], f"In {name!r}")
            words = tuple(sorted(set(spelt.values())))
            agreed = Column(name, versions[0].position, "category", words, versions[0].required)
            return agreed, [replace(each, kind="category") for each in versions]
        read = {site: each for site, each in self._filled(name).items() if _holds(each, kind)}
        if unread := [site for site in self._filled(name) if site not in read]:
            self.notices.append(
                f"{unread[0]}: In {name!r}, text that is no {kind} is read as a gap."
            )
        if len(units := {each.column.unit for each in read.values()} - {""}) > 1:
            raise InputError(f"The sites give {name!r} in different units: {sorted(units)}.")
        usual = next((each.column for each in read.values()), versions[0])
        stray = bool(unread) or any(each.has_stray_words for each in versions)
        agreed = replace(usual, name=name, unit="".join(units), has_stray_words=stray)
        return agreed, [
            each if site in read else replace(agreed, name=each.name)
            for site, each in zip(self.sites, versions, strict=True)
        ]

    def classes(self) -> tuple[NDArray[Any], list[NDArray[np.int32]]]:
        """The agreed classes, and for each site the codes of its own among them."""
        own = [{str(label): label for label in each.classes.tolist()} for each in self.surveys]
        spelt = agreed_spellings([list(labels) for labels in own])
        self._tell_of({word: to for word, to in spelt.items() if word != to}, "Among the labels")
        given = {word: label for labels in reversed(own) for word, label in labels.items()}
        if any(isinstance(given[word], str) for word in spelt.values()):
            given = {word: word for word in given}
        agreed = labels_from_vector(np.fromiter((given[word] for word in spelt.values()), object))
        if len(agreed.classes) < 2:
            raise InputError(
                f"All sites together have only one class, {agreed.classes.tolist()[0]!r}. "
                "Classifying takes two or more."
            )
        code_of = dict(zip(spelt, agreed.codes, strict=True))
        codes = [np.array([code_of[word] for word in labels], np.int32) for labels in own]
        for site, held in zip(self.sites, codes, strict=True):
            if lacking := np.delete(agreed.classes, held).tolist():
                self.notices.append(f"{site} has no rows of {first_few([*map(repr, lacking)], 3)}.")
        return agreed.classes, codes

    def _reasons_to_set_aside(self) -> dict[str, str]:
        reasons = {}
        for name in self.surveys[0].header.names:
            seen = [each.sightings.get(name) for each in self.surveys]
            if seen[0] is None:
                reasons[name] = "ignored"
            elif None in seen:
                reasons[name] = f"absent at {self.sites[seen.index(None)]}"
                if seen[0].column.required:
                    raise InputError(f"Column {name!r} cannot be kept: it is {reasons[name]}.")
            elif why := self._why_useless([each for each in seen if each]):
                reasons[name] = why
        extra = {name: f"absent at {self.sites[0]}" for each in self.surveys for name in each.extra}
        return reasons | extra

    def _why_useless(self, seen: list[Sighting]) -> str | None:
        if len({(each.useless, each.constant, each.column.categories) for each in seen}) == 1:
            return seen[0].useless
        # A small site takes categories for ids, since few of them recur there.
        rows: Counter[str | None] = Counter()
        for each, site in zip(seen, self.surveys, strict=True):
            if each.useless not in _UNVARIED:
                rows[each.useless] += site.n_rows
        in_favour = rows.pop(None, 0)
        return rows.most_common(1)[0][0] if rows.total() > in_favour else None

    def _filled(self, name: str) -> dict[str, Sighting]:
        seen = zip(self.sites, (each.sightings[name] for each in self.surveys), strict=True)
        return {site: each for site, each in seen if each.useless != "empty"}

    def _kind(self, name: str) -> str:
        seen = self._filled(name).items()
        texts = {site: each for site, each in seen if _holds(each, "category")}
        kinds = {each.column.kind: site for site, each in seen if site not in texts}
        if not kinds:
            return "category"
        words = {word for each in texts.values() for word in each.column.categories}
        looks_right = looks_like_date if "date" in kinds else looks_like_number
        n_right = sum(map(looks_right, words))
        # One number and gaps are read as a category, but not if other sites show more numbers.
        is_tick = n_right == len(words) and all(
            len(each.column.categories) <= 1 for each in texts.values()
        )
        are_codes = all(each.has_few_values for site, each in seen if site not in texts)
        if list(kinds) == ["number"] and are_codes and not is_tick:
            return "category"
        if len(kinds) == 1 and 2 * n_right >= len(words):
            return next(iter(kinds))
        found = [f"{kind}s at {site}" for kind, site in kinds.items()]
        found += [f"texts at {site}" for site in list(texts)[:1]]
        raise InputError(
            f"Column {name!r} holds {' but '.join(found[:2])}. Correct it, or name it under "
            "ignore or categorical."
        )

    def _tell_of(self, spellings: dict[str, str], where: str) -> None:
        if pairs := [f"{word!r} is read as {to!r}" for word, to in spellings.items()]:
            self.notices.append(f"{where}, {first_few(pairs, 3)}.")


def _holds(seen: Sighting, kind: str) -> bool:
    """Texts that a site set aside as ids were never read, so they show no kind and no values."""
    is_unread = seen.useless not in (None, *_UNVARIED) and seen.has_few_values
    return kind == ("category" if is_unread else seen.column.kind)

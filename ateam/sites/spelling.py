"""One spelling for what different sites call by different ones."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ateam.arrays import Floats
from ateam.tables.table import Column
from ateam.tables.texts import category_of

Spellings = Mapping[str, Mapping[str, str]]
"""By column name, the agreed spelling of each category that some site spells otherwise."""


def agreed_spellings(vocabularies: Sequence[Sequence[str]]) -> dict[str, str]:
    """For each site's word, the first that differs only in case, a full stop or number format.

    Words that one site tells apart, such as the genotypes AA and Aa, stay apart everywhere.
    """
    told_apart = {
        key
        for words in vocabularies
        for key, count in Counter(map(_key, words)).items()
        if count > 1
    }
    first: dict[str, str] = {}
    return {
        word: word if _key(word) in told_apart else first.setdefault(_key(word), word)
        for words in vocabularies
        for word in words
    }


def covering(columns: Iterable[Column], spellings: Spellings) -> tuple[Column, ...]:
    """Each of these columns once, with the categories of all its versions, in every spelling."""
    merged: dict[int, Column] = {}
    for column in columns:
        known = merged.get(column.position, column).categories
        words = {*known, *column.categories, *spellings.get(column.name, ())}
        merged[column.position] = replace(column, categories=tuple(sorted(words)))
    return tuple(merged[position] for position in sorted(merged))


def recoded(
    values: Floats, columns: Sequence[Column], wanted: Sequence[Column], spellings: Spellings
) -> Floats:
    """Values of `columns`, as values of `wanted`, which may number their categories otherwise."""
    places = {column.position: at for at, column in enumerate(columns)}
    taken = values[:, [places[column.position] for column in wanted]]
    for at, column in enumerate(wanted):
        if column.kind == "category":
            codes = {word: code for code, word in enumerate(column.categories)}
            spelt, words = (
                spellings.get(column.name, {}),
                columns[places[column.position]].categories,
            )
            lookup = np.array(
                [*(codes.get(spelt.get(word, word), -1) for word in words), np.nan, -1]
            )
            taken[:, at] = lookup[np.nan_to_num(taken[:, at], nan=-2).astype(int)]
    return taken


def _key(word: str) -> str:
    return (category_of(word) or word).casefold().removesuffix(".")

"""A column of text, and the one spelling under which a category is known."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ateam.arrays import Floats, Ints

GAP_WORDS = frozenset(
    {"", "?", "NA", "N/A", "n/a", "NaN", "nan", "NAN", "NaT", "<NA>", "\\N"}
    | {"null", "NULL", "Null", "<null>"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}
)
TRUTH_VALUES = {"false": 0, "true": 1}
PLAIN_NUMBER = re.compile(r"[+-]?(?:\d++\.?\d*|\.\d+)(?:[eE][+-]?\d+)?")
_WHOLE_NUMBER = re.compile(r"([+-]?\d{1,100})(?:\.0*)?")
_TYPOGRAPHY = str.maketrans("\u2212\u2013\u2018\u2019", "--''", "\0\u200b\ufeff")


class Texts(NamedTuple):
    """Cells as indices into their distinct texts, so that each text is interpreted once."""

    codes: Ints
    """-1 for an empty cell."""
    words: Sequence[str]
    """Each is in some cell."""
    declared: bool = False
    """Whether the source says that these are categories."""

    @classmethod
    def of(cls, cells: Iterable[Any]) -> Self:
        """Any values, as text."""
        seen: dict[str, int] = {}
        codes = [
            seen.setdefault("" if cell is None else text_of(cell), len(seen)) for cell in cells
        ]
        return cls(np.array(codes, np.intp), list(seen))

    def take(self, rows: Ints) -> "Texts":
        """These rows, and only the words that they use."""
        used, codes = np.unique(np.append(self.codes[rows], -1), return_inverse=True)
        return Texts(codes[:-1] - 1, [self.words[at] for at in used[1:].tolist()], self.declared)

    def counts(self) -> Ints:
        """How often each word occurs."""
        return np.bincount(self.codes + 1, minlength=len(self.words) + 1)[1:]

    def spread(self, per_word: Sequence[float] | Floats, out: Floats | None = None) -> Floats:
        """Each cell's value, given each word's. An empty cell is NaN."""
        return np.append(per_word, np.nan).take(self.codes, out=out, mode="wrap")


Cells = NDArray[Any] | Texts
"""A column as it arrives: an array of numbers or of datetime64, or text."""


def text_of(value: Any) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def as_texts(cells: Cells) -> Texts:
    if isinstance(cells, Texts):
        return cells
    distinct, codes = np.unique(cells, return_inverse=True)
    return Texts(codes, [str(value) for value in distinct])


def tidy(word: str) -> str:
    """A text without the differences that nobody sees: spaces, and forms of one character."""
    if not (word.isascii() and word.isprintable()):
        word = unicodedata.normalize("NFKC", word).translate(_TYPOGRAPHY)
    return " ".join(word.split())


def category_of(word: str) -> str | None:
    """The category that a text names, or None for a gap. 1, 1.0, 01 and True are one."""
    word = tidy(word)
    if word in GAP_WORDS:
        return None
    if word[0].isalpha():
        return str(TRUTH_VALUES.get(word.lower(), word))
    if whole := _WHOLE_NUMBER.fullmatch(word):
        return str(int(whole[1]))
    if PLAIN_NUMBER.fullmatch(word) and 1e-30 < abs(number := float(word)) < 1e30:
        return str(int(number) if number.is_integer() else number)
    return word


def find_categories(texts: Texts) -> tuple[str, ...]:
    """The sorted categories. Another spelling, such as `male.` for `Male`, is not one."""
    named = [category_of(word) for word in texts.words]
    categories = set(filter(None, named))
    if len(set(map(_loosely, categories))) == len(categories):  # spares counting a long column
        return tuple(sorted(categories))
    counts: Counter[str] = Counter()
    for category, count in zip(named, texts.counts().tolist(), strict=True):
        if category:
            counts[category] += count
    return tuple(sorted(set(usual_spellings(counts).values())))


def usual_spellings(counts: Mapping[str, int]) -> dict[str, str]:
    """For each text, the commonest of those that differ only in case, spacing or a full stop.

    The commonest texts come first.
    """
    keys = {word: _loosely(tidy(word)) for word in counts}
    are_initials = {key for key in keys.values() if len(key) == 1} <= set("ynmft")
    usual: dict[str, str] = {}
    spellings = {}
    for word in sorted(counts, key=lambda word: (-counts[word], word)):
        key = keys[word]
        # Case has a meaning in letters of the alphabet, and in genotypes such as Aa and AaBb.
        if key[::2] == key[1::2] or (len(key) == 1 and not are_initials):
            key = tidy(word)
        spellings[word] = usual.setdefault(key, word)
    return spellings


def category_values(texts: Texts, categories: Sequence[str], out: Floats | None = None) -> Floats:
    """Each cell's index among `categories`: -1 if it is none of them, and NaN for a gap."""
    index: dict[str | None, float] = {category: at for at, category in enumerate(categories)}
    index[None] = np.nan
    named = [word if word in index else category_of(word) for word in texts.words]
    if unknown := [category for category in named if category and category not in index]:
        loose: dict[str, int] = {}
        for at, key in enumerate(map(_loosely, categories)):
            loose[key] = -1 if key in loose else at
        index |= {category: loose.get(_loosely(category), -1) for category in unknown}
    return texts.spread([index[category] for category in named], out)


def _loosely(text: str) -> str:
    return text.casefold().removesuffix(".") or text

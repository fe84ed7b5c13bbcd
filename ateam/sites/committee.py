"""One classifier or several, and the weights that turn their answers into one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ateam.arrays import Floats, Ints
from ateam.classifiers import Fitted
from ateam.classifiers.base import one_hot, softmax
from ateam.reduction.model import Model
from ateam.sites.spelling import Spellings, recoded
from ateam.tables.encoded import EncodedTable
from ateam.tables.encoding import Encoding
from ateam.tables.table import Column

TIE_BREAK = 1e-6
"""Times a class's share of the rows, so that the commoner class wins a tied vote."""


@dataclass(frozen=True)
class _OneClass(Fitted):
    """All that a site with one class can learn. Many classifiers refuse to be trained on it."""

    label: int
    n_classes: int

    def predict_proba(self, table: EncodedTable) -> Floats:
        return one_hot(np.full(len(table), self.label), self.n_classes)


class Member(NamedTuple):
    """A trained classifier, without the rows that it has no need of."""

    columns: tuple[Column, ...]
    encoding: Encoding
    fitted: Fitted

    @classmethod
    def of(cls, model: Model) -> Self:
        kept = model.kept
        if np.ptp(kept.labels):
            return cls(kept.columns, model.encoding, model.fitted)
        return cls(kept.columns, model.encoding, _OneClass(kept.labels[0], len(kept.classes)))

    def encode(
        self, values: Floats, columns: Sequence[Column], spellings: Spellings
    ) -> EncodedTable:
        return self.encoding.encode_values(recoded(values, columns, self.columns, spellings))


class Patterns(NamedTuple):
    """How often each combination of the members' answers went with each true class."""

    answers: Ints
    """Patterns x members."""
    labels: Ints
    counts: Ints


class Combiner(NamedTuple):
    """Each member's answer adds to the evidence for every class."""

    weights: Floats
    """Members x answers x classes."""
    bias: Floats
    logits: bool
    """Whether the evidence is in log odds, rather than in votes."""

    def probabilities(self, answers: Ints) -> Floats:
        evidence = self.bias + sum(
            weights[own] for weights, own in zip(self.weights, answers.T, strict=True)
        )
        return softmax(evidence) if self.logits else evidence / evidence.sum(axis=1, keepdims=True)


@dataclass(frozen=True)
class Committee:
    """`values` are rows of `columns`, which cover those of every member."""

    members: Sequence[Member]
    combiner: Combiner | None = None
    """None for a single member."""

    def answers(self, values: Floats, columns: Sequence[Column], spellings: Spellings) -> Ints:
        """Rows x members."""
        return np.column_stack(
            [each.fitted.predict(each.encode(values, columns, spellings)) for each in self.members]
        )

    def predict_proba(
        self, values: Floats, columns: Sequence[Column], spellings: Spellings
    ) -> Floats:
        if self.combiner:
            return self.combiner.probabilities(self.answers(values, columns, spellings))
        (only,) = self.members
        return only.fitted.predict_proba(only.encode(values, columns, spellings))


def vote(say: Floats, shares: Floats) -> Combiner:
    """Each member has so much `say`. `shares` are those of the classes."""
    return Combiner(say[:, None, None] * np.eye(len(shares)), TIE_BREAK * shares, logits=False)


def weighted_vote(seen: Patterns, shares: Floats) -> Combiner:
    """A member's say is the log of its odds of being right, over those of a guess."""
    right = seen.counts @ (seen.answers == seen.labels[:, None])
    odds = (right + 1) / (seen.counts.sum() - right + 1) * (len(shares) - 1)
    return vote(np.maximum(np.log(odds), 0), shares)


def stacking(seen: Patterns, shares: Floats) -> Combiner:
    """Logistic regression on the members' answers (Wolpert, 1992).

    It also learns from one made-up row for each class on which all are right, so that a class
    too rare to be held out can still be answered.
    """
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import OneHotEncoder

    n_members, classes = seen.answers.shape[1], np.arange(len(shares))
    answers = np.r_[seen.answers, np.repeat(classes[:, None], n_members, axis=1)]
    features = OneHotEncoder().fit_transform(answers)
    learnt = LogisticRegression(max_iter=1000).fit(
        features, np.r_[seen.labels, classes], np.r_[seen.counts, np.ones(len(classes))]
    )
    weights, bias = learnt.coef_.T, learnt.intercept_
    if len(classes) == 2:  # it gives only the second class's
        weights, bias = np.c_[0 * weights, weights], np.r_[0, bias]
    return Combiner(weights.reshape(n_members, len(classes), -1), bias, logits=True)

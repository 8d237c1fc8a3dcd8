"""From sets of answers to those one answer longer."""

import numpy as np

from engine.arrays import Flags, Ints
from engine.model import UNASKED, Model


def empty_row(model: Model) -> Ints:
    return model.row({})[None]


def branches(model: Model, items: Ints) -> tuple[Ints, Ints]:
    """Every outcome of each of these items, as (index into `items`, outcome)."""
    which, outcomes = np.nonzero(np.arange(model.probabilities.shape[1]) < model.outcomes[items, None])
    return which, outcomes


def answered(rows: Ints, items: Ints, outcomes: Ints) -> Ints:
    """Write one more answer into each row, in place."""
    rows[np.arange(len(rows)), items] = outcomes
    return rows


def one_of_each_class(model: Model, rows: Ints) -> Flags:
    """(rows, items) each class's first unasked member, given that members are taken in order."""
    unasked: Flags = rows == UNASKED
    order = np.argsort(model.classes, kind="stable")
    follows = model.classes[order[1:]] == model.classes[order[:-1]]
    unasked[:, order[1:][follows]] &= ~unasked[:, order[:-1][follows]]
    return unasked

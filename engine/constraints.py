"""What the rules leave open after any set of answers."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Flags, Ints
from engine.model import UNASKED, Model
from engine.posterior import band, total_range


@dataclass(frozen=True)
class Options:
    """One row for each set of answers."""

    asked: Ints
    may_stop: Flags
    must_stop: Flags
    allowed: Flags
    """(rows, items) those that can be asked next with every rule still within reach."""
    owed: Flags
    """(rows, items) those that would pay off a rule."""


def options(model: Model, rows: Ints) -> Options:
    rules = model.rules
    unasked = rows == UNASKED
    asked = model.n_items - unasked.sum(axis=1)
    allowed = unasked
    owed = np.zeros_like(unasked)
    may_stop = asked >= model.least
    if rules.required or rules.quotas:
        required = list(rules.required)
        owed[:, required] = unasked[:, required]
        debt = owed.sum(axis=1)
        for quota in rules.quotas:
            members = list(quota.items)
            short = quota.least - (~unasked[:, members] | owed[:, members]).sum(axis=1)
            owed[:, members] |= unasked[:, members] & (short > 0)[:, None]
            debt += np.maximum(short, 0)
        may_stop &= debt == 0
        allowed = np.where(((debt > 0) & (asked + debt >= model.most))[:, None], owed, unasked)
        allowed[:, model.held_back] &= (asked >= model.warm_up)[:, None]
    if rules.opening is not None:
        allowed = np.where(unasked[:, [rules.opening]], np.arange(model.n_items) == rules.opening, allowed)

    must_stop = asked >= model.most
    if model.cuts is not None:
        least, most = total_range(model, rows)
        certain = band(model, least) == band(model, most)
        must_stop |= may_stop & certain
        if rules.until_certain:
            may_stop &= certain
    return Options(asked, may_stop | must_stop, must_stop, allowed, owed)

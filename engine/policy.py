"""Which item to ask after any set of answers: from the plan's table if it is there, else one step ahead."""

from functools import cached_property

import numpy as np

from engine.arrays import Flags, Floats, Ints, Keys
from engine.chance import draws
from engine.constraints import Options, options
from engine.model import UNASKED, Answers, Model
from engine.outlook import Forecaster, Outlook
from engine.plan import OFF_TABLE, STOP, Plan, PlanError, answer_codes, answer_keys

_MEMBER, _AVAILABLE, _EXPLORE, _EXPLORED_ITEM = range(4)
_NEGLIGIBLE = 1e-9


def worth(outlook: Outlook, gain: Floats) -> Floats:
    """The loss that a question saves, if risk falls in step with entropy over the questions to come.

    Unlike the fall in risk from the next answer alone, it is not zero when only several answers could change
    the level.
    """
    return outlook.risk * gain / np.maximum(outlook.entropy, 1e-300)


def default_thresholds(model: Model, cost: float) -> Floats:
    return np.full(model.most, max(cost, _NEGLIGIBLE))


class Policy:
    """Usable at once without a plan. Keep one for each test: it holds tables that take a moment to build."""

    def __init__(self, model: Model, plan: Plan | None = None) -> None:
        self.model = model
        self.planned = plan is not None
        if plan is None:
            rules = model.rules
            if rules.mean is not None and not rules.until_certain:
                # The cost that gives this mean is not known yet, and a cap keeps the promise.
                model = model.with_rules(most=min(model.most, int(rules.mean)), cost=0.0)
            plan = Plan(model.n_items, default_thresholds(model, model.rules.cost))
        elif plan.items != model.n_items or len(plan.thresholds) != model.most:
            raise PlanError("the plan was made for another test")
        self.plan = plan
        self._model = model
        self._codes = answer_codes(model)
        self._items = np.arange(model.n_items)
        self._has_classes = bool((model.classes != self._items).any())

    @cached_property
    def forecaster(self) -> Forecaster:
        return Forecaster(self._model)

    def next_item(self, answers: Answers, seed: int = 0) -> int | None:
        """The item to ask, or None when the test is over. Keep one seed for a whole attempt."""
        item = int(self.decide(self._model.row(answers)[None], np.array([seed % 2**64], np.uint64))[0])
        return None if item == STOP else item

    def decide(self, rows: Ints, seeds: Keys) -> Ints:
        """`next_item` for many rows of answers at once, with `STOP` for None."""
        model = self._model
        open_ = options(model, rows)
        if model.asks_everything:
            return np.where(open_.must_stop, STOP, open_.allowed.argmax(axis=1))

        items = self.plan.look_up(answer_keys(self._codes, rows))
        items[open_.must_stop] = STOP
        items[(items == STOP) & ~open_.may_stop] = OFF_TABLE
        candidates = self._available(open_, seeds)
        off = np.flatnonzero(items == OFF_TABLE)
        if len(off):
            items[off] = self._one_step(rows, open_, candidates, off)
        if self._has_classes:
            members = candidates & (model.classes == model.classes[items][:, None])
            items = np.where(items == STOP, STOP, self._draw(members, seeds, _MEMBER))
        if model.rules.explore > 0:
            exploring = draws(seeds, _EXPLORE, open_.asked[:, None])[:, 0] < model.rules.explore
            items = np.where(
                exploring & (items != STOP), self._draw(candidates, seeds, _EXPLORED_ITEM), items
            )
        return items

    def _one_step(self, rows: Ints, open_: Options, candidates: Flags, chosen: Ints) -> Ints:
        outlook = self.forecaster.outlook(rows[chosen])
        scores = preferences(self._model, rows[chosen], outlook, candidates[chosen])
        gain = np.where(candidates[chosen], outlook.gains, 0).max(axis=1)
        enough = worth(outlook, gain) <= self.plan.thresholds[open_.asked[chosen]]
        # Someone who could stop but for a rule is asked only what the rule wants.
        owed = open_.owed[chosen] & open_.allowed[chosen]
        paying = enough & owed.any(axis=1)
        if paying.any():
            scores[paying] = np.where(owed, outlook.gains + candidates[chosen], -np.inf)[paying]
        return np.where(enough & open_.may_stop[chosen], STOP, scores.argmax(axis=1))

    def _available(self, open_: Options, seeds: Keys) -> Flags:
        """Exposure control: each respondent has a random part of the bank, and the rest only as a last resort."""
        rules = self._model.rules
        if rules.max_exposure == 1:
            return open_.allowed
        shares = self.plan.availability if len(self.plan.availability) else rules.max_exposure
        own = draws(seeds, _AVAILABLE, self._items) < shares
        own[:, list(rules.required)] = True
        own &= open_.allowed
        return np.where(own.any(axis=1, keepdims=True), own, open_.allowed)

    def _draw(self, among: Flags, seeds: Keys, purpose: int) -> Ints:
        drawn: Ints = np.where(among, draws(seeds, purpose, self._items), -1).argmax(axis=1)
        return drawn


def preferences(model: Model, rows: Ints, outlook: Outlook, candidates: Flags) -> Floats:
    """(rows, items) how good each item looks one step ahead; -inf where it is no candidate."""
    scores = np.where(candidates, outlook.gains, -np.inf)
    if model.rules.always:
        # They will be asked anyway, and their evidence is of most use early.
        always = list(model.rules.always)
        scores[:, always] += np.where(rows[:, always] == UNASKED, 1e3, 0)
    return scores

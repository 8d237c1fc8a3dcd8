"""Which item to ask after any set of answers: from the plan's table if it is there, else one step ahead."""

from functools import cached_property

import numpy as np

from engine.arrays import Flags, Floats, Ints, Keys
from engine.chance import draws
from engine.constraints import Options, options
from engine.model import UNASKED, Answers, Model
from engine.outlook import Forecaster, Outlook
from engine.plan import OFF_TABLE, STOP, Plan, PlanError, answer_codes, answer_keys
from engine.posterior import total_range

_MEMBER, _AVAILABLE, _EXPLORE, _EXPLORED_ITEM = range(4)
_NEGLIGIBLE = 1e-9


def worth(outlook: Outlook, gain: Floats) -> Floats:
    """The loss that a question saves, if risk falls in step with entropy over the questions to come.

    Unlike the fall in risk from the next answer alone, it is not zero when only several answers could change
    the level.
    """
    return outlook.risk * gain / np.maximum(outlook.entropy, 1e-300)


def default_thresholds(model: Model, cost: float) -> Floats:
    """Near what fitted thresholds come to: lower for bands, where each answer is also part of the total."""
    return np.full(model.most, max(cost * (0.8 if model.cuts is None else 0.45), _NEGLIGIBLE))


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

    @property
    def is_random(self) -> bool:
        """Whether the seed matters."""
        return not self.model.asks_everything and (self._has_classes or self.model.rules.randomised)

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
        for batch in self.forecaster.batches(np.flatnonzero(items == OFF_TABLE)):
            items[batch] = self._one_step(rows, open_, candidates, batch)
        if self._has_classes:
            members = candidates & (model.classes == model.classes[items][:, None])
            items = np.where(items == STOP, STOP, self._draw(members, seeds, _MEMBER))
        if model.rules.explore > 0:
            exploring = draws(seeds, _EXPLORE, open_.asked[:, None])[:, 0] < model.rules.explore
            if exploring.any():
                drawn = self._draw(candidates, seeds, _EXPLORED_ITEM)
                items = np.where(exploring & (items != STOP), drawn, items)
        return items

    def _one_step(self, rows: Ints, open_: Options, candidates: Flags, chosen: Ints) -> Ints:
        last = bool((open_.asked[chosen] == self._model.most - 1).any())
        outlook = self.forecaster.outlook(rows[chosen], risks=last)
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
        """Exposure control: each respondent has a random part of the bank, and the rest as a last resort."""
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
    rules, scores = model.rules, outlook.gains
    if rules.until_certain and model.most == model.n_items:
        scores = _progress_to_certainty(model, rows, outlook)
    elif outlook.risks_after is not None:
        # The last question can be chosen exactly. Information only breaks ties.
        last = (rows != UNASKED).sum(axis=1, keepdims=True) == model.most - 1
        scores = np.where(last, 1e-6 * scores - outlook.risks_after, scores)
    scores = np.where(candidates, scores, -np.inf)
    if rules.always:
        # They will be asked anyway, and their evidence is of most use early.
        scores[:, list(rules.always)] += 1e3
    return scores


def _progress_to_certainty(model: Model, rows: Ints, outlook: Outlook) -> Floats:
    """A band is certain once enough points are won to reach it and enough are lost to rule out the next."""
    won = outlook.weights @ np.einsum("iks,ik->si", model.probabilities, model.steps)
    least, most = total_range(model, rows)
    to_win = np.maximum(np.concatenate([[0], model.step_cuts]) - least[:, None], 0)
    to_lose = np.maximum(most[:, None] + 1 - np.concatenate([model.step_cuts, [np.inf]]), 0)
    open_points = np.maximum(most - least, 1)[:, None]
    rate = np.clip((won * (rows < 0)).sum(axis=1, keepdims=True) / open_points, 1e-3, 1 - 1e-3)
    # Of the two, the one that will take longer matters most.
    winning, losing = (to_win / rate) ** 2, (to_lose / (1 - rate)) ** 2
    need = (outlook.levels * winning / np.maximum(winning + losing, 1e-9)).sum(axis=1, keepdims=True)
    progress: Floats = need * won / rate + (1 - need) * (model.spans - won) / (1 - rate)
    return progress / max(1, model.spans.max()) / 1e3

"""How a policy does on the people that its model describes, found by following every possible answer."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.branching import answered, branches, empty_row
from engine.model import Model
from engine.outlook import Forecaster
from engine.plan import STOP, answer_codes, answer_keys
from engine.policy import Policy
from engine.posterior import best_levels, state_weights

_REPLICATES = 8


@dataclass(frozen=True)
class Performance:
    confusion: Floats
    """(level named, true level) shares of all respondents."""
    risk: float
    """The expected loss from naming levels, without the cost of questions."""
    questions: float
    exposure: Floats
    """(items,) the share of respondents who meet each."""
    reaching: Floats
    """(most,) the share who are asked a first question, a second, and so on."""
    error_spread: float = 0.0
    """Standard errors; 0 when every path was followed."""
    questions_spread: float = 0.0

    @property
    def too_low(self) -> float:
        return float(np.triu(self.confusion, 1).sum())

    @property
    def too_high(self) -> float:
        return float(np.tril(self.confusion, -1).sum())

    @property
    def error(self) -> float:
        return self.too_low + self.too_high

    def loss(self, cost: float) -> float:
        return self.risk + cost * self.questions


def evaluate(policy: Policy, width: int, seed: int = 0) -> Performance:
    """Exact while at most `width` paths are open at once; beyond that, an unbiased sample of them."""
    judge = Forecaster(policy.model, sharp=True)
    if not policy.model.rules.randomised and (whole := _follow(policy, judge, width, None)):
        return whole
    generators = np.random.default_rng(seed).spawn(_REPLICATES)
    runs = [
        run for random in generators if (run := _follow(policy, judge, max(1, width // _REPLICATES), random))
    ]
    figures = np.array([(run.error, run.risk, run.questions) for run in runs])
    _, risk, questions = figures.mean(axis=0).tolist()
    spreads = (figures.std(axis=0, ddof=1) / np.sqrt(len(runs))).round(12).tolist()
    exposure, reaching = (
        np.mean([run.exposure for run in runs], 0),
        np.mean([run.reaching for run in runs], 0),
    )
    confusion = np.mean([run.confusion for run in runs], 0)
    return Performance(confusion, risk, questions, exposure, reaching, spreads[0], spreads[2])


def sample(policy: Policy, width: int, seed: int) -> Performance:
    """One quick run, with no standard errors."""
    run = _follow(policy, policy.forecaster, width, np.random.default_rng(seed))
    assert run is not None
    return run


def inclusion(priority: Floats, count: int) -> Floats:
    """Chances in proportion to priority, capped at 1, that sum to `count` (Fearnhead and Clifford 2003)."""
    if np.count_nonzero(priority) <= count:
        return (priority > 0).astype(float)
    rising = np.sort(priority)
    # If the k largest are certain, the others share count - k places.
    bars = rising.cumsum()[::-1][:count] / np.arange(count, 0, -1)
    chances: Floats = np.minimum(priority / bars.min(), 1)
    return chances


def draw_evenly(chances: Floats, trait: Floats, random: np.random.Generator) -> Ints:
    """Systematic sampling: the indices drawn, each with its own chance, spread evenly over the trait."""
    order = trait.argsort(kind="stable")
    marks = np.floor(np.concatenate([[0], chances[order].cumsum()]) + random.random())
    return order[np.flatnonzero((np.diff(marks) > 0) | (chances[order] == 1))]


def _follow(
    policy: Policy, judge: Forecaster, width: int, random: np.random.Generator | None
) -> Performance | None:
    """Without `random`, gives up when more than `width` paths are open."""
    model, codes = policy.model, answer_codes(policy.model)
    seeds = np.zeros(1, np.uint64)
    if model.rules.randomised and random:
        seeds = random.integers(2**63, size=width, dtype=np.uint64)
    rows, mass = empty_row(model).repeat(len(seeds), axis=0), np.full(len(seeds), 1 / len(seeds))
    confusion = np.zeros_like(model.loss)
    ended, exposure = np.zeros(model.most + 1), np.zeros(model.n_items)
    for asked in range(model.most + 1):
        items = policy.decide(rows, seeds)
        stopped = items == STOP
        ended[asked] = mass[stopped].sum()
        for batch in judge.batches(np.flatnonzero(stopped)):
            outlook = judge.outlook(rows[batch], gains=False)
            np.add.at(confusion, best_levels(model, outlook.levels), mass[batch, None] * outlook.levels)
        if stopped.all():
            break
        rows, items, mass, seeds = rows[~stopped], items[~stopped], mass[~stopped], seeds[~stopped]
        exposure += np.bincount(items, mass, model.n_items)

        which, outcomes = branches(model, items)
        joint = state_weights(model, rows)[which] * model.probabilities[items[which], outcomes]
        mass = mass[which] * joint.sum(axis=1)
        kept = np.flatnonzero(mass > 0)
        if not model.rules.randomised:
            keys = (answer_keys(codes, rows)[which] + codes[items[which], outcomes])[kept]
            _, first, same = np.unique(keys, return_index=True, return_inverse=True)
            mass[kept[first]] = np.bincount(same, mass[kept])
            kept = np.sort(kept[first])
        if len(kept) > width:
            if random is None:
                return None
            chances = inclusion(_priority(model, mass[kept], joint[kept]), width)
            mass[kept] /= chances
            mean_state = joint[kept] @ np.arange(model.n_states) / joint[kept].sum(axis=1)
            kept = kept[draw_evenly(chances, mean_state, random)]
        rows = answered(rows[which[kept]], items[which[kept]], outcomes[kept])
        mass, seeds = mass[kept], seeds[which[kept]]

    total = ended.sum()
    if not model.rules.randomised:
        # The members of a class are drawn evenly.
        exposure = (
            np.bincount(model.classes, exposure)[model.classes] / np.bincount(model.classes)[model.classes]
        )
    reaching = ended[::-1].cumsum()[::-1][1:] / total
    confusion /= total
    risk = float((confusion * model.loss).sum())
    exposure = np.minimum(exposure / total, 1)  # A sample's weights add up to one only on average.
    return Performance(confusion, risk, round(float(reaching.sum()), 12), exposure, reaching)


def _priority(model: Model, mass: Floats, joint: Floats) -> Floats:
    """Doubtful paths get half of the sample, or an error of one in a million would never be seen."""
    if model.state_levels is None or model.rules.randomised:
        return mass
    levels = joint @ (model.state_levels[:, None] == np.arange(model.n_levels))
    doubt = mass * np.sqrt(np.sort(levels, axis=1)[:, :-1].sum(axis=1) / levels.sum(axis=1))
    priority: Floats = mass / mass.sum() + doubt / max(doubt.sum(), 1e-300)
    return priority

"""Random models, and the paper's recursion over ordered histories, sharing no logic with the engine."""

from itertools import product

import numpy as np

from engine.model import Model, Quota, Rules

PAPER = np.array(
    [
        [0.7, 0.8, 0.99],
        [0.6, 0.7, 0.9],
        [0.4, 0.6, 0.9],
        [0.2, 0.5, 0.8],
        [0.1, 0.4, 0.7],
        [0.1, 0.3, 0.6],
        [0.4, 0.2, 0.9],
        [0.6, 0.4, 0.9],
    ]
)


def table(right, prior=None, loss=None, **rules):
    """A model from P(correct) by item and level, lowest level first."""
    right = np.asarray(right, dtype=float)
    prior = np.ones(right.shape[1]) if prior is None else prior
    return Model.build(prior, np.stack([1 - right, right], axis=-1), loss=loss, rules=Rules(**rules))


def exactly(questions):
    return {"least": questions, "most": questions}


def random_bank(items, seed, low=0.05, high=0.95, levels=3):
    return np.sort(np.random.default_rng(seed).uniform(low, high, (items, levels)), axis=1)


def banded(items, outcomes, cuts, states=9, seed=0, **rules):
    """Partial-credit items on a grid of abilities, with levels as bands of the total."""
    random = np.random.default_rng(seed)
    abilities = np.linspace(-2.5, 2.5, states)
    slopes = random.uniform(0.5, 1.5, (items, 1, 1)) * (
        abilities[:, None] - random.normal(size=(items, 1, 1))
    )
    odds = np.exp(slopes * np.arange(outcomes))
    prior = np.exp(-(abilities**2) / 2)
    return Model.build(prior, odds / odds.sum(axis=2, keepdims=True), cuts=cuts, rules=Rules(**rules))


def any_model(seed):
    """Five items with a random mix of every feature that the exact solver handles."""
    random = np.random.default_rng(seed)

    def maybe(chance=0.35):
        return random.random() < chance

    states = random.integers(2, 5)
    tables = [random.dirichlet(np.ones(random.integers(2, 4)), states) for _ in range(5)]
    points = [random.integers(-1, 3, item.shape[1]) / 2 for item in tables]
    if maybe():
        tables[1][0] = np.eye(tables[1].shape[1])[0]
    if maybe(0.5):
        tables[3:], points[3:] = [tables[2]] * 2, [points[2]] * 2
    bands = maybe(0.5)
    grouping = {"cuts": [0.5, 2.2]} if bands else {"state_levels": np.arange(states) % 3}
    levels = 3 if bands else min(states, 3)
    most = int(random.integers(3, 6))
    rules = Rules(
        cost=random.choice([0, 0.01, 0.06]),
        least=int(random.integers(0, 3)),
        most=most,
        until_certain=bands and maybe(),
        always=(int(random.integers(5)),) if maybe() else (),
        warm_up=int(random.integers(0, 3)),
        opening=int(random.integers(5)) if maybe() else None,
        quotas=(Quota((0, 3, 4), 1),) if maybe() else (),
    )
    loss = random.uniform(0.5, 3, (levels, levels)) * (1 - np.eye(levels)) if maybe() else None
    return Model.build(
        random.dirichlet(np.ones(states)), tables, points=points, loss=loss, rules=rules, **grouping
    )


def joint_levels(model, answers):
    """p(level, answers), by listing every way to complete the form."""
    given = {item: outcome for item, outcome in answers.items() if outcome is not None}
    weights = model.prior * np.prod([model.probabilities[pair] for pair in given.items()], axis=0)
    if model.cuts is None:
        return np.bincount(model.state_levels, weights, model.n_levels)
    joint = np.zeros(model.n_levels)
    for rest, level in _completions(model, given):
        joint[level] += (weights * np.prod([model.probabilities[pair] for pair in rest], axis=0)).sum()
    return joint


def _completions(model, given):
    others = [item for item in range(model.n_items) if item not in given]
    for outcomes in product(*(range(model.outcomes[item]) for item in others)):
        rest = list(zip(others, outcomes, strict=True))
        total = sum(model.points[pair] for pair in (*given.items(), *rest))
        yield rest, int((total >= model.cuts).sum())


def may_stop(model, answers):
    rules = model.rules
    given = {item: outcome for item, outcome in answers.items() if outcome is not None}
    return (
        len(answers) >= rules.least
        and rules.required <= answers.keys()
        and all(len(answers.keys() & set(quota.items)) >= quota.least for quota in rules.quotas)
        and (
            not rules.until_certain
            or len(answers) == model.most
            or len({level for _, level in _completions(model, given)}) == 1
        )
    )


def may_ask(model, answers, item):
    rules = model.rules
    if item in answers or len(answers) == model.most:
        return False
    if not answers and rules.opening is not None:
        return item == rules.opening
    return item not in rules.always or len(answers) >= min(rules.warm_up, model.most - 1)


def least_loss(model, cost=None, answers=None):
    """The least expected loss, times the probability of the answers."""
    cost = model.rules.cost if cost is None else cost
    known = {}

    def value(answers):
        key = frozenset(answers.items())
        if key not in known:
            values = [_stopping(model, answers, cost) if may_stop(model, answers) else np.inf]
            for item in range(model.n_items):
                if may_ask(model, answers, item):
                    values.append(sum(value(answers | {item: o}) for o in range(model.outcomes[item])))
            known[key] = min(values)
        return known[key]

    return value(answers or {})


def loss_of(policy, cost, answers=None, seed=0):
    """The expected loss of following `next_item`, checking every rule on the way."""
    model, answers = policy.model, answers or {}
    item = policy.next_item(answers, seed)
    if item is None:
        assert may_stop(model, answers)
        return _stopping(model, answers, cost)
    assert may_ask(model, answers, item)
    return sum(loss_of(policy, cost, answers | {item: o}, seed) for o in range(model.outcomes[item]))


def _stopping(model, answers, cost):
    joint = joint_levels(model, answers)
    return (model.loss @ joint).min() + cost * len(answers) * joint.sum()

"""Dynamic programming over the part of the answer tree that matters, for tests too large to solve exactly.

Going forward, each layer keeps as many questions as it can afford: the few most informative after likely
answers, and the most informative one after a sample of the unlikely ones. Going back, a set of answers that
was not followed takes its value from a regression on those that were (Longstaff and Schwartz 2001).
"""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Flags, Floats, Ints, Keys
from engine.branching import answered, branches, empty_row, one_of_each_class
from engine.constraints import options
from engine.evaluation import draw_evenly, inclusion
from engine.model import Model
from engine.outlook import Forecaster, Outlook
from engine.plan import STOP, Plan, answer_codes, answer_keys
from engine.policy import default_thresholds, preferences, worth
from engine.progress import Progress

_CHOICES = 8
_RUNNER_UP_SHARE = 0.9
_GAIN_POWER = 3
# A runner-up is tried only with enough flow behind it to be followed for several more questions.
_RUNNER_UP_MARGIN = 100
# Below this share of the cost, no plan would find a question worth asking.
_HOPELESS = 0.125
_LEAST_WIDTH = 48
_LEAST_TO_FIT = 40
_UNREACHED = 1e-7
_COMMON = 0.03
_LEVELS_AS_FEATURES = 4
_RIDGE = 0.03


@dataclass(frozen=True)
class _Layer:
    """The sets of answers of one size, and the questions followed from them."""

    keys: Keys
    flow: Floats
    risk: Floats
    worth: Floats
    features: Floats
    may_stop: Flags
    settled: Flags
    """Must stop, or so plainly should that it was not searched."""
    first_choice: Ints

    parent: Ints
    """By question, sorted."""
    item: Ints
    question: Ints
    """By outcome of a question, like the next two."""
    chance: Floats
    child: Ints


@dataclass(frozen=True, eq=False)
class Found:
    plan: Plan
    questions: float
    """A rough mean length, good enough to steer the cost by."""
    common: list[tuple[Ints, Ints]]
    """By layer, the sets of answers that many people reach, and the question taken at each."""


class Search:
    """Explores once, near one cost; `solve` then gives the plan for any cost near it."""

    def __init__(
        self, model: Model, cost: float, reaching: Floats, nodes: int, seed: int, progress: Progress
    ) -> None:
        self._model, self._cost = model, cost
        self._forecaster, self._codes = Forecaster(model), answer_codes(model)
        self._random = np.random.default_rng(seed)
        self._layers: list[_Layer] = []
        shares = np.append(np.sqrt(reaching), 0)
        flow: Floats = np.ones(1)
        rows, left = empty_row(model), float(nodes)
        while len(rows):
            ahead = shares[len(self._layers) :]
            width = left * ahead[0] / max(ahead.sum(), 1e-9) / model.outcomes.mean()
            rows, flow = self._grow(rows, flow, max(_LEAST_WIDTH, int(width)))
            left -= len(rows)
            progress(min(1, 1 - left / nodes))

    def _grow(self, rows: Ints, flow: Floats, width: int) -> tuple[Ints, Floats]:
        model = self._model
        parts = [self._assess(rows[batch]) for batch in self._forecaster.batches(np.arange(len(rows)))]
        weights, risk, value, features, may_stop, settled, choices, shares = map(
            np.concatenate, zip(*parts, strict=True)
        )

        priority = (flow * np.sqrt(risk + self._cost) * ~settled)[:, None] * shares
        priority[:, 1:] /= _RUNNER_UP_MARGIN
        chances = inclusion(priority.ravel(), width).reshape(priority.shape)
        followed = chances == 1
        followed[draw_evenly(chances[:, 0], risk, self._random), 0] = True
        parent, rank = np.nonzero(followed)
        item = choices[parent, rank]

        question, outcome = branches(model, item)
        chance = np.einsum(
            "ns,ns->n", weights[parent[question]], model.probabilities[item[question], outcome]
        )
        keys = answer_keys(self._codes, rows)
        _, first, child = np.unique(
            keys[parent[question]] + self._codes[item[question], outcome],
            return_index=True,
            return_inverse=True,
        )
        self._layers.append(
            _Layer(
                keys,
                flow,
                risk,
                value,
                features,
                may_stop,
                settled,
                choices[:, 0].copy(),
                parent,
                item,
                question,
                chance,
                child,
            )
        )
        onward = flow[parent] * shares[parent, rank] / chances[parent, rank]
        children = answered(rows[parent[question[first]]], item[question[first]], outcome[first])
        return children, np.bincount(child, onward[question] * chance, len(first)).astype(float)

    def _assess(self, rows: Ints) -> tuple[Floats, Floats, Floats, Floats, Flags, Flags, Ints, Floats]:
        model = self._model
        open_ = options(model, rows)
        left = model.most - len(self._layers)
        outlook = self._forecaster.outlook(rows, gains=left > 0, risks=left == 1)
        candidates = open_.allowed & one_of_each_class(model, rows)
        scores = preferences(model, rows, outlook, candidates)
        everyone = np.arange(len(rows))
        choices = np.zeros((len(rows), _CHOICES), np.int32)
        shares = np.zeros(choices.shape)
        gain = np.where(candidates, outlook.gains, 0).max(axis=1)
        for rank in range(_CHOICES if left > 1 else left):
            choices[:, rank] = best = scores.argmax(axis=1)
            # Once a row's candidates run out, `best` is any item, whose gain may be above theirs.
            of_best = np.minimum(outlook.gains[everyone, best], gain) / np.maximum(gain, 1e-300)
            closeness = of_best**_GAIN_POWER if rank else 1
            shares[:, rank] = np.isfinite(scores[everyone, best]) * _RUNNER_UP_SHARE**rank * closeness
            scores[everyone, best] = -np.inf
        value = worth(outlook, gain)
        settled = open_.must_stop | (open_.may_stop & (value <= max(_HOPELESS * self._cost, 1e-9)))
        top = np.take_along_axis(outlook.gains, choices, 1) * (shares > 0)
        features = _features(outlook, gain, top[:, : max(left, 1)].mean(axis=1), self._cost)
        return outlook.weights, outlook.risk, value, features, open_.may_stop, settled, choices, shares

    def solve(self, cost: float, like: Found | None = None) -> Found:
        """With `like`, keep its commonest decisions, so that length moves with cost in small steps."""
        thresholds = default_thresholds(self._model, cost)
        # Columns: expected loss from here, and questions still to come.
        values = np.zeros((0, 2))
        chosen: list[Ints] = []
        for asked, layer in reversed(list(enumerate(self._layers))):
            stopping = np.column_stack([layer.risk, np.zeros(len(layer.risk))])
            taken = np.full(len(layer.risk), STOP)
            chosen.append(taken)
            if not len(layer.parent):
                values = stopping
                continue
            asking = np.column_stack(
                [np.bincount(layer.question, layer.chance * column[layer.child]) for column in values.T]
            ) + np.array([cost, 1])
            followed, starts = np.unique(layer.parent, return_index=True)
            best = np.lexsort((asking[:, 0], layer.parent))[starts]
            free = followed[layer.may_stop[followed]]
            if cost > 0 and len(free) >= _LEAST_TO_FIT:
                saved = (layer.risk[followed] - asking[best, 0])[layer.may_stop[followed]]
                thresholds[asked] = _best_threshold(layer.worth[free], layer.flow[free] * saved)

            going = ~layer.settled & (~layer.may_stop | (layer.worth > thresholds[asked]))
            guess = _regress(layer, followed, asking[starts], cost)
            values = np.where(going[:, None], guess, stopping)
            going = ~layer.may_stop[followed] | (asking[best, 0] < layer.risk[followed]) | (cost == 0)
            taken[followed[going]] = best[going]
            if like:
                taken[like.common[asked][0]] = like.common[asked][1]
            values[followed] = np.where(
                taken[followed, None] == STOP, stopping[followed], asking[taken[followed]]
            )
        plan, common = self._table(chosen[::-1], thresholds)
        return Found(plan, float(values[0, 1]), common)

    def _table(self, chosen: list[Ints], thresholds: Floats) -> tuple[Plan, list[tuple[Ints, Ints]]]:
        """Only the decisions that can be reached and that one-step choice would not make by itself."""
        keys, decisions, common = [], [], []
        mass = np.ones(1)
        for asked, (layer, taken) in enumerate(zip(self._layers[:-1], chosen, strict=False)):
            reached = np.unique(layer.parent)
            reached = reached[mass[reached] > _UNREACHED]
            crowded = reached[mass[reached] > _COMMON]
            common.append((crowded, taken[crowded]))
            decided = np.where(taken == STOP, STOP, layer.item[taken])[reached]
            enough = layer.worth[reached] <= thresholds[asked]
            unaided = np.where(enough & layer.may_stop[reached], STOP, layer.first_choice[reached])
            differs = (decided != unaided) | (enough & ~layer.may_stop[reached])
            keys.append(layer.keys[reached[differs]])
            decisions.append(decided[differs])
            flow = np.where(taken[layer.parent] == np.arange(len(layer.parent)), mass[layer.parent], 0)
            mass = np.bincount(layer.child, flow[layer.question] * layer.chance).astype(float)
        return Plan.of(self._model, thresholds, keys, decisions), common


def _features(outlook: Outlook, gain: Floats, next_gains: Floats, cost: float) -> Floats:
    """How doubtful the level is, and how telling the items left are."""
    floor = 1e-9 + cost / 10
    sizes = np.column_stack([outlook.risk, outlook.entropy, gain, next_gains])
    levels = outlook.levels[:, :_LEVELS_AS_FEATURES]
    return np.column_stack([np.log(sizes + floor), np.sqrt(levels)]).astype(np.float32)


def _regress(layer: _Layer, followed: Ints, known: Floats, cost: float) -> Floats:
    """The loss and length of asking on, for every set of answers: quadratic in the features, by ridge."""
    seen = layer.features[followed]
    inputs = (np.clip(layer.features, seen.min(axis=0), seen.max(axis=0)) - seen.mean(axis=0)) / (
        seen.std(axis=0) + 1e-3
    )
    first, second = np.triu_indices(inputs.shape[1])
    design = np.column_stack(
        [np.ones(len(inputs), np.float32), inputs, inputs[:, first] * inputs[:, second] / 2]
    )
    scale = layer.risk + cost + 1e-12
    targets = np.column_stack([known[:, 0] / scale[followed], known[:, 1]])
    fitted = design[followed].astype(float)
    weights = scale[followed, None] / scale[followed].mean()
    penalty = np.diag(np.arange(design.shape[1]) > 0) * _RIDGE
    slopes = np.linalg.solve(fitted.T @ (fitted * weights) + penalty, fitted.T @ (targets * weights))
    guess: Floats = np.clip(design @ slopes.astype(np.float32), targets.min(axis=0), targets.max(axis=0))
    guess[:, 0] *= scale
    return guess


def _best_threshold(worths: Floats, savings: Floats) -> float:
    """The bar above which asking on saves the most in all."""
    order = worths.argsort()
    stopped = int(np.concatenate([[0], savings[order].cumsum()]).argmin())
    edges = np.concatenate([worths[order[:1]] / 2, worths[order], worths[order[-1:]] * 1.5])
    return float(edges[stopped : stopped + 2].mean())

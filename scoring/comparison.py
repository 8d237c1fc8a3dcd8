"""Recipes side by side on the same folds."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations

import numpy as np

from scoring.arrays import Floats, Ints, Part
from scoring.encoder import Encoder
from scoring.evaluation import cross_validate, deal_essays
from scoring.metrics import Agreement, agreement, paired_t_test, qwk, round_half_up
from scoring.prompts import Graded
from scoring.recipes import LEAST_GRADED, Recipe

_CURVE = (15, 30, 65, 130, 260, 520)


class Difference(Part, frozen=True):
    first: Recipe
    second: Recipe
    difference: float
    p: float | None
    """Of a two-sided paired t-test over prompts or, for a single prompt, over folds."""


class Confusion(Part, frozen=True):
    lowest: int
    counts: list[list[int]]
    """[grade][score], both counted from `lowest`."""


class Comparison(Part, frozen=True):
    folds: int
    mean_qwk: dict[Recipe, float]
    """Over prompts. QWK pooled across prompts would be inflated."""
    recipes: dict[Recipe, dict[str, Agreement]]
    t_tests: list[Difference]
    confusion: dict[str, Confusion]
    learning_curve: dict[int, float]
    """Graded essays a prompt → mean QWK. This and the confusion are the first recipe's."""
    humans: dict[str, Agreement] = {}


def is_evaluable(essays: Graded, folds: int) -> bool:
    different = len(set(zip(essays.texts, essays.references, strict=True)))
    return different * (folds - 1) // folds >= LEAST_GRADED and len(set(essays.grades)) > 1


def _trained_on(prompts: Mapping[str, Graded], folds: int, train_size: int | None) -> int:
    available = int(np.median([len(essays.texts) for essays in prompts.values()])) * (folds - 1) // folds
    return min(available, train_size or available)


def curve_sizes(prompts: Mapping[str, Graded], folds: int, train_size: int | None) -> list[int]:
    return [size for size in _CURVE if size * 1.2 < _trained_on(prompts, folds, train_size)]


def _confusion(essays: Graded, scores: Floats) -> Confusion:
    low, high = essays.scale
    counts = np.zeros((high - low + 1, high - low + 1), np.int64)
    np.add.at(counts, (round_half_up(essays.grades) - low, round_half_up(scores) - low), 1)
    return Confusion(lowest=low, counts=counts.tolist())


def _kappas(prompts: Mapping[str, Graded], scores: Mapping[str, Floats]) -> list[float]:
    return [qwk(essays.grades, scores[name]) for name, essays in prompts.items()]


def _samples(
    prompts: Mapping[str, Graded], dealt: Mapping[str, Ints], scores: Mapping[str, Floats]
) -> list[float]:
    if len(prompts) > 1:
        return _kappas(prompts, scores)
    ((name, essays),) = prompts.items()
    parts = (dealt[name] == fold for fold in np.unique(dealt[name]))
    return [qwk(np.array(essays.grades)[part], scores[name][part]) for part in parts]


def compare(
    prompts: Mapping[str, Graded],
    encoders: Mapping[Recipe, Encoder],
    folds: int,
    train_size: int | None,
    sizes: Sequence[int],
    seed: int,
    on_fold: Callable[[], object],
) -> Comparison:
    recipes = list(encoders)
    dealt = {name: deal_essays(essays, folds, seed) for name, essays in prompts.items()}

    def run(recipe: Recipe, size: int | None) -> dict[str, Floats]:
        encoder = encoders[recipe]
        return cross_validate(prompts, dealt, recipe, encoder, train_size=size, seed=seed, on_fold=on_fold)

    scores = {recipe: run(recipe, train_size) for recipe in recipes}
    means = {recipe: float(np.mean(_kappas(prompts, found))) for recipe, found in scores.items()}
    samples = {recipe: _samples(prompts, dealt, found) for recipe, found in scores.items()}
    curve = {size: float(np.mean(_kappas(prompts, run(recipes[0], size)))) for size in sizes}
    return Comparison(
        folds=folds,
        mean_qwk=means,
        recipes={
            recipe: {name: agreement(essays.grades, found[name]) for name, essays in prompts.items()}
            for recipe, found in scores.items()
        },
        t_tests=[
            Difference(
                first=one,
                second=two,
                difference=means[one] - means[two],
                p=paired_t_test(samples[one], samples[two]),
            )
            for one, two in combinations(recipes, 2)
        ],
        confusion={name: _confusion(essays, scores[recipes[0]][name]) for name, essays in prompts.items()},
        learning_curve=curve | {_trained_on(prompts, folds, train_size): means[recipes[0]]},
    )

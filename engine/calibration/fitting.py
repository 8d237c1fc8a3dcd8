"""Choose how many states to have and how far to shrink them, on people held out of the fit."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np

from engine.arrays import Floats, Ints
from engine.calibration.curves import Layout, fit_curves
from engine.calibration.mixture import MISSING, Mixture, Sample, refine
from engine.irt import abilities_of

# (states, side traits), simplest first. A long form's total is too sharp for eight states to cover.
_LAYOUTS = ((8, 0), (16, 0), (24, 1), (48, 2), (64, 3))
_MOST_ITEMS_FOR_EIGHT = 12
_STATES_PER_LEVEL = (1, 2, 4, 8)
_STRENGTHS = (1000.0, 100.0, 20.0, 5.0)
_FOLDS = 5
_ENOUGH_HELD_OUT = 2000

Anchor = Callable[[Sample], Mixture]


@dataclass(frozen=True)
class Fold:
    people: Ints
    mixture: Mixture
    """Fitted to everyone else."""


@dataclass(frozen=True)
class Fitted:
    mixture: Mixture
    """Fitted to everyone."""
    folds: list[Fold]
    held_out: Floats
    """The log likelihood of each person in `folds`, in their order."""
    builds_on_existing: bool


@dataclass(frozen=True)
class _Trial:
    anchor: Anchor
    strengths: Sequence[float]
    folds: list[Fold]
    held_out: Floats


def by_ability(judged: Floats) -> list[Anchor]:
    """Ever richer anchors for a test whose levels are bands of the total."""
    layouts = _LAYOUTS if len(judged) <= _MOST_ITEMS_FOR_EIGHT else _LAYOUTS[1:]
    return [_curves(Layout.along_ability(*layout), judged) for layout in layouts]


def by_known_level(judged: Floats, outcomes: Ints, levels: Ints) -> list[Anchor]:
    """Ever richer anchors for people whose level is known. Every level has someone."""
    counts = np.bincount(levels[levels != MISSING])
    abilities = _rough_abilities(outcomes)
    centres = np.array([abilities[levels == level].sum() / (count + 1) for level, count in enumerate(counts)])
    shares = (counts + 1) / (counts + 1).sum()
    return [_curves(Layout.within_levels(shares, centres, each), judged) for each in _STATES_PER_LEVEL]


def fit(
    outcomes: Ints,
    width: int,
    anchors: Sequence[Anchor],
    *,
    existing: Mixture | None = None,
    levels: Ints | None = None,
    seed: int = 0,
) -> Fitted:
    """Fit people × items outcomes, where MISSING is an item not asked, which is no evidence.

    `anchors` are tried in order for as long as they predict held-out people better. An `existing` model is
    one more thing to shrink toward.
    """
    known = np.full(len(outcomes), MISSING) if levels is None else levels

    def sample(people: Ints) -> Sample:
        return Sample.of(outcomes[people], width, known[people])

    splits = [(sample(rest), held, sample(held)) for rest, held in _splits(len(outcomes), seed)]
    trials: list[_Trial] = []
    for anchor in anchors:
        trials.append(_try(anchor, splits))
        if len(trials) > 2 and not _beats(trials[-1], trials[-2]) and not _beats(trials[-1], trials[-3]):
            break
    if existing is not None:
        trials.insert(0, _try(lambda _: existing, splits))
    best = max(trials, key=lambda trial: float(trial.held_out.mean()))
    chosen = next(trial for trial in trials if not _beats(best, trial))

    everyone = sample(np.arange(len(outcomes)))
    *_, mixture = _loosen(chosen.anchor(everyone), everyone, chosen.strengths)
    return Fitted(mixture, chosen.folds, chosen.held_out, existing is not None and chosen is trials[0])


def _curves(layout: Layout, judged: Floats) -> Anchor:
    return lambda sample: fit_curves(layout, sample, judged)


def _rough_abilities(outcomes: Ints) -> Floats:
    """Normal scores of how far above each item's mean a person answered."""
    given = outcomes != MISSING
    means = (outcomes * given).sum(axis=0) / np.maximum(given.sum(axis=0), 1)
    above = ((outcomes - means) * given).sum(axis=1) / np.maximum(given.sum(axis=1), 1)
    _, ranks, counts = np.unique(above.round(9), return_inverse=True, return_counts=True)
    return abilities_of(counts.astype(float))[ranks]


def _splits(people: int, seed: int) -> Iterator[tuple[Ints, Ints]]:
    order = np.random.default_rng(seed).permutation(people)
    folds = np.arange(people) % _FOLDS
    for fold in range(min(_FOLDS, ceil(_FOLDS * _ENOUGH_HELD_OUT / people))):
        yield order[folds != fold], order[folds == fold]


def _loosen(anchor: Mixture, sample: Sample, strengths: Sequence[float]) -> Iterator[Mixture]:
    mixture = anchor
    for strength in strengths:
        mixture = refine(anchor, sample, strength, mixture)
        yield mixture


def _try(anchor: Anchor, splits: Sequence[tuple[Sample, Ints, Sample]]) -> _Trial:
    """Shrink less and less, for as long as held-out people bear it out."""
    paths = [_loosen(anchor(fitting), fitting, _STRENGTHS) for fitting, _, _ in splits]
    best: _Trial | None = None
    for count, mixtures in enumerate(zip(*paths, strict=True), 1):
        pairs = list(zip(mixtures, splits, strict=True))
        trial = _Trial(
            anchor,
            _STRENGTHS[:count],
            [Fold(people, mixture) for mixture, (_, people, _) in pairs],
            np.concatenate([mixture.log_likelihoods(held) for mixture, (_, _, held) in pairs]),
        )
        if best is None or _beats(trial, best):
            best = trial
        elif trial.held_out.mean() < best.held_out.mean():
            break
    assert best is not None
    return best


def _beats(one: _Trial, other: _Trial) -> bool:
    """By more than a standard error."""
    gains = one.held_out - other.held_out
    return bool(gains.mean() > gains.std() / np.sqrt(len(gains)))

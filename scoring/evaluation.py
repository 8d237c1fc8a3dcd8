"""Cross-validation: every essay is scored by a scorer that never saw it."""

from collections.abc import Callable, Mapping

import numpy as np

from scoring.arrays import Floats, Ints
from scoring.batch import Batch
from scoring.encoder import Encoder
from scoring.folds import deal
from scoring.metrics import round_half_up
from scoring.paper import PaperModel
from scoring.prompts import Graded, train_prompts
from scoring.recipes import Recipe
from scoring.text import normalise


def deal_essays(essays: Graded, folds: int, seed: int) -> Ints:
    """Each essay's fold. Repeats of a text share one, so that none is scored by its twin."""
    firsts: dict[tuple[str, str], int] = {}
    pairs = zip(map(normalise, essays.texts), essays.references, strict=True)
    twin = [firsts.setdefault(pair, place) for place, pair in enumerate(pairs)]
    distinct, which = np.unique(twin, return_inverse=True)
    return deal(np.array(essays.grades)[distinct], folds, seed)[which]


def scores_for(
    training: Mapping[str, Graded], testing: Mapping[str, Graded], recipe: Recipe, encoder: Encoder
) -> dict[str, Ints]:
    """Train on the one and score the other. A prompt that cannot be learnt gets its mean grade."""
    scorers = train_prompts(training, recipe, encoder)[0] if recipe is Recipe.AUTO else None
    scores = {}
    for name, essays in testing.items():
        grades = np.array(training[name].grades)
        raw = np.full(len(essays.texts), grades.mean())
        if essays.texts and scorers is None:
            model = PaperModel.learn(recipe, Batch(training[name].texts, encoder), grades)
            raw = model.predict(Batch(essays.texts, encoder))
        elif essays.texts and scorers and (scorer := scorers.for_prompt(name, has_reference=False)):
            raw = np.array(scorer.bare_scores(essays.texts, encoder, essays.references))
        scores[name] = round_half_up(raw).clip(*essays.scale)
    return scores


def cross_validate(
    prompts: Mapping[str, Graded],
    folds: Mapping[str, Ints],
    recipe: Recipe,
    encoder: Encoder,
    *,
    train_size: int | None = None,
    seed: int = 0,
    on_fold: Callable[[], object] = lambda: None,
) -> dict[str, Floats]:
    """Each essay's score from the other folds or, with `train_size`, from that many drawn from them."""
    scores: dict[str, Floats] = {name: np.empty(len(dealt)) for name, dealt in folds.items()}
    for fold in range(1 + max(int(dealt.max()) for dealt in folds.values())):
        training, testing = {}, {}
        for name, essays in prompts.items():
            others = essays.only(np.flatnonzero(folds[name] != fold).tolist())
            training[name] = others.sample(train_size, seed + fold)
            testing[name] = essays.only(np.flatnonzero(folds[name] == fold).tolist())
        for name, found in scores_for(training, testing, recipe, encoder).items():
            scores[name][folds[name] == fold] = found
        on_fold()
    return scores

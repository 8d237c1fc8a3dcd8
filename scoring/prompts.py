"""Scorers for several prompts, as one thing to train and to save."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from scoring.arrays import Part
from scoring.encoder import Encoder
from scoring.errors import TooLittleEvidence
from scoring.recipes import Recipe, Scale
from scoring.scorer import Scorer
from scoring.training import train

_STANDS_ALONE = 60  # Graded essays. With fewer, a prompt gains from other prompts' grades.
_SAME_SCALE = 0.7


@dataclass(frozen=True)
class Graded:
    """One prompt's graded essays."""

    texts: Sequence[str]
    grades: Sequence[float]
    references: Sequence[str]
    scale: Scale
    question: str = ""

    def only(self, places: Sequence[int]) -> "Graded":
        return replace(
            self,
            texts=[self.texts[at] for at in places],
            grades=[self.grades[at] for at in places],
            references=[self.references[at] for at in places],
        )

    def sample(self, size: int | None, seed: int) -> "Graded":
        return self.only(np.random.default_rng(seed).permutation(len(self.texts))[:size].tolist())


class Scorers(Part, frozen=True):
    own: dict[str, Scorer]
    shared: Scorer | None = None
    """Trained on all the prompts that have a reference answer. It can score one that has no grades."""
    references: dict[str, str] = {}
    questions: dict[str, str] = {}
    """Of every prompt in the training sheet, whether it has a scorer or not."""

    def for_prompt(self, prompt: str, *, has_reference: bool) -> Scorer | None:
        if prompt in self.own:
            return self.own[prompt]
        if list(self.questions) == [""]:  # Trained on a sheet that named no prompt.
            return self.own.get("")
        return self.shared if has_reference or prompt in self.references else None


def _train(essays: Graded, recipe: Recipe, encoder: Encoder) -> Scorer:
    return train(
        essays.texts,
        essays.grades,
        encoder=encoder,
        scale=essays.scale,
        prompt=essays.question,
        reference=essays.references,
        recipe=recipe,
    )


def _pooled(prompts: Sequence[Graded]) -> Graded | None:
    """All the essays as one set, unless their best grades suggest that the prompts have different scales."""
    tops = Counter(np.ceil(max(essays.grades)) for essays in prompts if len(essays.grades) >= 5)
    if len(prompts) < 2 or (tops and max(tops.values()) < _SAME_SCALE * tops.total()):
        return None
    return Graded(
        [text for essays in prompts for text in essays.texts],
        [grade for essays in prompts for grade in essays.grades],
        [reference for essays in prompts for reference in essays.references],
        (min(essays.scale[0] for essays in prompts), max(essays.scale[1] for essays in prompts)),
    )


def train_prompts(
    prompts: Mapping[str, Graded],
    recipe: Recipe,
    encoder: Encoder,
    on_trained: Callable[[], object] = lambda: None,
) -> tuple[Scorers, dict[str, TooLittleEvidence]]:
    """The scorers, and why any prompt is left without one."""
    references = {name: found for name, one in prompts.items() if (found := max(one.references, default=""))}
    pooled = _pooled([prompts[name] for name in references]) if recipe is Recipe.AUTO else None
    shared = None
    if pooled:
        with suppress(TooLittleEvidence):
            shared = _train(pooled, recipe, encoder)
    own, refused = {}, {}
    for name, essays in prompts.items():
        if not (shared and name in references and len(essays.texts) < _STANDS_ALONE):
            try:
                own[name] = _train(essays, recipe, encoder)
            except TooLittleEvidence as error:
                refused[name] = error
        on_trained()
    questions = {name: essays.question for name, essays in prompts.items()}
    return Scorers(own=own, shared=shared, references=references, questions=questions), refused

"""From graded essays to a scorer."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from scoring.arrays import Floats
from scoring.auto.model import AutoModel
from scoring.batch import Batch, References
from scoring.calibration import Calibration
from scoring.encoder import Encoder
from scoring.errors import TooLittleEvidence
from scoring.metrics import agreement
from scoring.paper import PaperModel
from scoring.recipes import LEAST_GRADED as LEAST_GRADED
from scoring.recipes import Recipe, Scale
from scoring.review import Usual
from scoring.scorer import Scorer

_UNCERTAIN_SHARE = 0.21  # At most: an easy prompt has few essays above the negligible risk.
_NEGLIGIBLE_RISK = 0.025


def _merge_repeats(batch: Batch, grades: Sequence[float]) -> tuple[list[int], Floats]:
    """The first place of each distinct essay, and its mean grade.

    A repeat would vouch for its twin in cross-validation, and make the scorer seem better than it is.
    """
    places = defaultdict(list)
    for place, essay in enumerate(zip(batch.texts, batch.references, strict=True)):
        places[essay].append(place)
    means = [np.mean([grades[place] for place in same]) for same in places.values()]
    return [same[0] for same in places.values()], np.round(means, 6)


def train(
    texts: Sequence[str],
    grades: Sequence[float],
    *,
    encoder: Encoder,
    scale: Scale = (1, 5),
    prompt: str = "",
    reference: References = "",
    recipe: Recipe | str = Recipe.AUTO,
) -> Scorer:
    """Train one prompt's scorer, or raise TooLittleEvidence. Grades may be decimal; scores are whole.

    `prompt` is the question as students see it, so that an essay that pastes it back is noticed.
    """
    if len(texts) != len(grades) or not all(scale[0] <= grade <= scale[1] for grade in grades):
        raise ValueError("Every essay needs one grade, on the scale.")
    recipe, given = Recipe(recipe), Batch(texts, encoder, reference)
    kept, targets = _merge_repeats(given, grades)
    if len(kept) < LEAST_GRADED:
        raise TooLittleEvidence("too_few", len(kept), LEAST_GRADED)
    if np.ptp(targets) == 0:
        raise TooLittleEvidence("one_grade", len(kept), LEAST_GRADED)
    batch = Batch([given.texts[at] for at in kept], encoder, [given.references[at] for at in kept])
    is_auto = recipe is Recipe.AUTO
    model, held_out = AutoModel.fit(batch, targets) if is_auto else PaperModel.fit(recipe, batch, targets)
    calibration = Calibration.fit(held_out, targets, scale, stretched=is_auto)
    references = set(batch.references) - {""}
    return Scorer(
        recipe=recipe,
        encoder_name=encoder.name,
        encoder_revision=encoder.revision,
        prompt=prompt,
        reference=references.pop() if len(references) == 1 else "",
        needs_reference=recipe is Recipe.AUTO and all(batch.references),
        texts=given.texts,
        grades=np.array(grades, np.float64),
        gists=model.gists(batch if len(kept) == len(given) else given).astype(np.float16),
        model=model,
        calibration=calibration,
        usual=Usual.fit(batch, model.gists(batch), targets),
        most_risk=max(np.quantile(calibration.risks(held_out), 1 - _UNCERTAIN_SHARE), _NEGLIGIBLE_RISK),
        agreement=agreement(targets, calibration.scores(held_out)),
    )

"""Which essays to grade next."""

from collections.abc import Sequence

import numpy as np

from scoring.auto.features import Features
from scoring.auto.kernels import covariance, usual_kernels
from scoring.batch import Batch
from scoring.encoder import Encoder

_LARGEST_POOL = 2000
_NOISE = 0.2  # The share of a grade that no other essay could foretell.


def choose_next(
    texts: Sequence[str], count: int, encoder: Encoder, *, graded: Sequence[str] = (), reference: str = ""
) -> list[int]:
    """Places in `texts`, best first: each the essay whose grade would tell most about all the others.

    This is the greedy choice that most lowers the Gaussian process's total variance, which does not
    depend on what the grades turn out to be. Blank essays and repeats come last.
    """
    seen = {"", *Batch(graded, encoder).texts}
    firsts: dict[str, int] = {}
    for place, text in enumerate(Batch(texts, encoder).texts):
        if text not in seen:
            firsts.setdefault(text, place)
    random = np.random.default_rng(0)
    pool = random.permutation(list(firsts.values()))[:_LARGEST_POOL].tolist()
    known = [graded[at] for at in random.permutation(len(graded))[:_LARGEST_POOL]]
    chosen = []
    if pool and count > 0:
        batch = Batch([*(texts[place] for place in pool), *known], encoder, reference)
        chosen = [pool[at] for at in _most_telling(batch, len(pool), count)]
    taken = set(chosen)
    rest = (place for place in dict.fromkeys([*firsts.values(), *range(len(texts))]) if place not in taken)
    return [*chosen, *rest][: max(count, 0)]


def _most_telling(batch: Batch, open_count: int, count: int) -> list[int]:
    """The batch's essays after the first `open_count` are graded already."""
    _, blocks = Features.fit(batch)
    joint = covariance(usual_kernels(blocks), blocks, blocks)
    doubt, across = joint[:open_count, :open_count], joint[open_count:, :open_count]
    settled = joint[open_count:, open_count:] + _NOISE * np.eye(len(across))
    doubt = (doubt - across.T @ np.linalg.solve(settled, across)).astype(np.float32)
    chosen: list[int] = []
    for _ in range(min(count, open_count)):
        own = doubt.diagonal()
        gain = (np.einsum("ij,ij->i", doubt, doubt) - own**2) / (own + _NOISE)
        gain[chosen] = -np.inf
        best = int(gain.argmax())
        chosen.append(best)
        doubt -= np.outer(doubt[best], doubt[best] / (own[best] + _NOISE))
    return chosen

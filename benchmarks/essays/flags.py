"""Whether intervals hold the grade, whether flags find the bad misses, and whether tricks get through."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from benchmarks.essays.common import SPLITS, class_sized, open_cache, parser
from benchmarks.essays.tricks import tricks
from benchmarks.tables import print_table
from scoring.encoder import Encoder
from scoring.prompts import Graded
from scoring.scorer import Result
from scoring.training import train

SIZES = (30, 65, 260)


def _own_width(grades: Sequence[float]) -> int:
    """How many points the narrowest range that holds 80% of the grades has."""
    ordered, inside = np.sort(grades), int(np.ceil(0.8 * len(grades)))
    return int((ordered[inside - 1 :] - ordered[: len(ordered) - inside + 1]).min()) + 1


def _tally(results: list[Result], grades: Sequence[float]) -> Counter[str]:
    tally = Counter({"essays": len(results)})
    own = _own_width(grades)
    for result, grade in zip(results, grades, strict=True):
        tally["flagged"] += result.review
        if result.score is not None and result.interval:
            low, high = result.interval
            serious = abs(result.score - grade) >= 2
            tally.update(scored=1, held=int(low <= grade <= high), width=high - low + 1, own=own)
            tally.update(serious=int(serious), caught=int(serious and result.review))
            tally.update(exact=int(result.score == grade), claimed=round(1000 * result.confidence))
    return tally


def _best(test: Graded, count: int) -> list[str]:
    return [test.texts[at] for at in np.argsort(test.grades, kind="stable")[-count:]]


def main() -> None:
    options = parser(__doc__).parse_args()
    encoder, prompts = Encoder(cache=open_cache(options)), list(class_sized(options.data))
    real = {size: Counter[str]() for size in SIZES}
    tricked: dict[str, dict[int, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for prompt in prompts:
        elsewhere = [text for other in prompts if other is not prompt for text in _best(other.pool, 25)]
        for seed in range(SPLITS):
            everyone, test = prompt.split(seed)
            fakes = tricks(_best(test, 10), elsewhere, prompt.pool.texts)
            for size in SIZES:
                essays = everyone.only(range(size))
                scorer = train(essays.texts, essays.grades, encoder=encoder, scale=essays.scale)
                real[size] += _tally(scorer.score(test.texts, encoder), test.grades)
                for kind, texts in fakes.items():
                    for result in scorer.score(texts, encoder):
                        high = result.score is not None and result.score > sum(essays.scale) / 2
                        tricked[kind][size].update(tried=1, through=int(high and not result.review))

    lines = {
        "Essays given a score": lambda n: f"{n['scored'] / n['essays']:.1%}",
        "The 80% interval holds the grade": lambda n: f"{n['held'] / n['scored']:.1%}",
        "Its width in points": lambda n: f"{n['width'] / n['scored']:.2f}",
        "The width of the grades' own 80% range": lambda n: f"{n['own'] / n['scored']:.2f}",
        "Mean confidence": lambda n: f"{n['claimed'] / 1000 / n['scored']:.1%}",
        "Exact agreement": lambda n: f"{n['exact'] / n['scored']:.1%}",
        "Flagged, unscored ones included": lambda n: f"{n['flagged'] / n['essays']:.1%}",
        "Misses of two points or more": lambda n: f"{n['serious'] / n['scored']:.1%}",
        "Of those, flagged": lambda n: f"{n['caught'] / n['serious']:.1%}",
    }
    header = [f"{size} graded" for size in SIZES]
    print_table(["Real essays", *header], [[name, *map(show, real.values())] for name, show in lines.items()])
    print_table(
        ["Scored above the middle and not flagged", *header],
        [
            [kind, *(f"{n['through']} of {n['tried']}" for n in each.values())]
            for kind, each in tricked.items()
        ],
    )


if __name__ == "__main__":
    main()

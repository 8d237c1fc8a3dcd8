"""Stated confidence against observed agreement, in each third of people by confidence.

python -m benchmarks.people.honesty
"""

from collections.abc import Iterator

import numpy as np

from benchmarks.people.common import People, Result, give, parser
from benchmarks.tables import print_table
from config.calibrating.cuts import with_cuts
from config.calibrating.fitting import calibrate
from config.exam import Exam, Health
from engine.replay import Agreement

SETS = ("ecpe", "admission", "timss", "sat12-choices", "promis-anxiety", "phq9")
# A dear question leaves real doubt, which is where a stated confidence can be caught out.
COST = 0.01
SMALL_SAMPLES = (100, 25)


def tests_of(people: People, sample: int | None, draws: int) -> Iterator[list[Exam]]:
    """For each draw of a sample, the test with two levels and with three (the PHQ-9: its own five)."""
    cut_sets = [[10], [5, 10, 15, 20]] if people.name == "phq9" else [people.quantile_cuts(n) for n in (2, 3)]
    if sample is None:
        yield [people.calibrated(cuts) for cuts in cut_sets]
        return
    is_health = people.name in ("phq9", "promis-anxiety")
    bare = people.exam.model_copy(update={"health": Health() if is_health else None})
    for draw in range(draws if sample else 1):
        chosen = np.random.default_rng(draw).choice(len(people.fitting), sample, replace=False)
        exam = calibrate(bare, people.fitting[chosen]).exam if sample else bare
        yield [with_cuts(exam, cuts) for cuts in cut_sets]


def gap(third: Agreement) -> float:
    """In points. Above zero, the test claims more than is so."""
    return 100 * (third.stated - third.observed)


def is_within(third: Agreement, points: float) -> bool:
    error = 100 * np.sqrt(third.stated * (1 - third.stated) / third.people)
    return abs(gap(third)) <= max(points, 2 * error)


def summary(results: list[Result], points: float) -> list[object]:
    thirds = [result.thirds for result in results]
    mean_gaps = np.mean([[gap(third) for third in draw] for draw in thirds], axis=0)
    return [
        f"{np.mean([result.questions for result in results]):.1f}",
        f"{np.mean([result.overall.stated for result in results]):.1%}",
        f"{np.mean([result.overall.observed for result in results]):.1%}",
        ", ".join(f"{value:+.1f}" for value in mean_gaps),
        f"{max(gap(third) for draw in thirds for third in draw):+.1f}",
        f"{sum(all(is_within(third, points) for third in draw) for draw in thirds)} of {len(thirds)}",
    ]


def rows(everyone: list[People], sample: int | None, draws: int, seconds: float) -> Iterator[list[object]]:
    for people in everyone:
        for exams in zip(*tests_of(people, sample, draws), strict=True):
            results = [give(exam, people.measuring, seconds, cost=COST, missed_case=1) for exam in exams]
            yield [people.name, len(exams[0].levels), *summary(results, 2 if sample is None else 5)]


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--draws", type=int, default=5, help="of each small sample")
    arguments = flags.parse_args()
    everyone = [People.load(arguments.data, name, arguments.split) for name in SETS]
    header = [
        "Set",
        "Levels",
        "Questions",
        "Stated",
        "Observed",
        "Gap by third",
        "Largest overclaim",
        "Within",
    ]
    for sample in (None, *SMALL_SAMPLES, 0):
        print(f"Calibrated on {'half the' if sample is None else sample} people\n")
        print_table(header, rows(everyone, sample, arguments.draws, arguments.seconds))


if __name__ == "__main__":
    main()

"""Questions saved and cases missed on two health questionnaires.

python -m benchmarks.people.screening
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from benchmarks.people.common import People, Result, give, parser
from benchmarks.tables import print_table
from config.exam import Exam, Health
from config.readers import load_exam
from engine.arrays import Flags, Ints

CASE = 10
BANDS = (5, 10, 15, 20)
HEADER = (
    "Rule",
    "Questions",
    "Saved",
    "Disagrees",
    "Claims to",
    "Sensitivity",
    "Specificity",
    "Asked item 9",
)


def as_health_check(exam: Exam, *, safety_item: bool = False) -> Exam:
    last = exam.items[-1].model_copy(update={"worrying_from": 1 if safety_item else None})
    return exam.model_copy(update={"health": Health(), "items": (*exam.items[:-1], last)})


def rates(flagged: Flags, is_case: Flags) -> list[str]:
    return [f"{flagged[is_case].mean():.1%}", f"{(~flagged[~is_case]).mean():.2%}"]


def row(label: str, result: Result, case_level: int) -> list[str]:
    given, items = result.given, result.given.seen.shape[1]
    return [
        label,
        f"{result.questions:.2f}",
        f"{1 - result.questions / items:.0%}",
        f"{1 - result.overall.observed:.2%}",
        f"{max(0, 1 - result.overall.stated):.2%}",
        *rates(given.levels >= case_level, result.truth >= case_level),
        f"{(given.seen[:, -1] >= 0).mean():.0%}",
    ]


def two_item_gate(people: Ints) -> list[str]:
    people = people[(people >= 0).all(axis=1)]
    goes_on, is_case = people[:, :2].sum(axis=1) >= 2, people.sum(axis=1) >= CASE
    questions = np.where(goes_on, 9, 2).mean()
    disagrees = (is_case & ~goes_on).mean()
    figures = [f"{questions:.2f}", f"{1 - questions / 9:.0%}", f"{disagrees:.2%}", ""]
    return ["Two-item gate", *figures, *rates(goes_on & is_case, is_case), f"{goes_on.mean():.0%}"]


def phq9_rows(people: People, seconds: float) -> Iterator[list[str]]:
    yield two_item_gate(people.measuring)
    modes: dict[str, dict[str, Any]] = {"default": {}, "short": {"stop": "short"}}
    for name, cuts in (("Total ≥ 10", (CASE,)), ("Five bands", BANDS)):
        for safety_item in (False, True):
            exam = as_health_check(people.calibrated(cuts), safety_item=safety_item)
            about: dict[str, dict[str, Any]] = {}
            if cuts == (CASE,) and not safety_item:
                about = {
                    "mean 3.25": {"mean_questions": 3.25},
                    "mean 3.25, equal losses": {"mean_questions": 3.25, "missed_case": 1},
                }
            for mode, length in (modes | about).items():
                label = f"{name}{', item 9 always' if safety_item else ''}: {mode}"
                yield row(label, give(exam, people.measuring, seconds, **length), cuts.index(CASE) + 1)
    bundled = give(load_exam("mood-check").exam, people.measuring, seconds)
    yield row("`mood-check`", bundled, BANDS.index(CASE) + 1)


def promis_rows(people: People, seconds: float) -> Iterator[list[str]]:
    for levels in (2, 3):
        cuts = people.quantile_cuts(levels)
        exam = as_health_check(people.calibrated(cuts))
        bare = exam.model_copy(update={"parameters": None})
        for mode, result in (
            ("default, no data", give(bare, people.measuring, seconds)),
            ("default", give(exam, people.measuring, seconds)),
            ("short", give(exam, people.measuring, seconds, stop="short")),
        ):
            yield row(f"Bands from {', '.join(map(str, cuts))}: {mode}", result, levels - 1)[:-1]


def main() -> None:
    arguments = parser(__doc__).parse_args()
    print_table(HEADER, phq9_rows(People.load(arguments.data, "phq9", arguments.split), arguments.seconds))
    promis = People.load(arguments.data, "promis-anxiety", arguments.split)
    print_table(HEADER[:-1], promis_rows(promis, arguments.seconds))


if __name__ == "__main__":
    main()

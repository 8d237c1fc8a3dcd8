"""Simulated respondents, whose true parameters a test can check against."""

import numpy as np

from config.exam import Exam, Item, Level


def right_or_wrong(people, items, seed=0, slope=1.6):
    """Answers under a 2PL model with difficulties evenly spread, and each person's ability."""
    rng = np.random.default_rng(seed)
    abilities = rng.normal(size=people)
    chances = 1 / (1 + np.exp(-slope * (abilities[:, None] - np.linspace(-1.5, 1.5, items))))
    return (rng.random(chances.shape) < chances).astype(int), abilities


def ratings(people, items, seed=0):
    """Ratings from 0 to 3, mostly low."""
    rng = np.random.default_rng(seed)
    felt = rng.normal(size=(people, 1)) + rng.normal(0, 0.7, (people, items))
    return np.searchsorted([0.2, 1.0, 1.7], felt)


def bands(*cuts):
    return tuple(Level(name=f"from {start}", from_total=start) for start in (0, *cuts))


def quiz(items, **fields):
    questions = [
        Item(id=f"q{number}", text=f"Question {number}?", choices=("red", "green", "blue"), correct=("red",))
        for number in range(1, items + 1)
    ]
    return Exam(title="Quiz", items=tuple(questions), **fields)


def questionnaire(items, **fields):
    choices = ("Never", "Sometimes", "Often", "Always")
    questions = [
        Item(id=f"q{number}", kind="rating", text=f"Feeling {number}", choices=choices, points=(0, 1, 2, 3))
        for number in range(1, items + 1)
    ]
    return Exam(title="Questionnaire", items=tuple(questions), **fields)


def with_item(exam, index, **changes):
    items = list(exam.items)
    items[index] = items[index].model_copy(update=changes)
    return exam.model_copy(update={"items": tuple(items)})


def write_sheet(path, header, rows):
    """A negative number is written as a blank."""
    lines = [",".join("" if str(cell) == "-1" else str(cell) for cell in row) for row in [header, *rows]]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path

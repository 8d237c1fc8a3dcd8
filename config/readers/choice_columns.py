"""Which columns of a table of questions hold the choices."""

from itertools import groupby
from typing import NamedTuple

from config import limits
from config.readers import headings
from config.readers.choice_cells import without_labels
from config.readers.keys import key_readings
from config.sheets import Table, header_key

_ROWS_TO_TRY = 50


class ChoiceColumns(NamedTuple):
    choices: list[int]
    distractors: list[int]
    """Wrong answers, beside a right one that stands in a column of its own."""
    inferred: bool = False
    """Whether the answers showed the choices, their headings being unknown."""


def choice_columns(table: Table) -> ChoiceColumns:
    free = [at for at in range(len(table.header)) if at not in table.columns.values()]
    distractors = [at for at in free if headings.is_distractor(table.header[at])]
    places = {at: headings.choice_position(table.header[at]) for at in free}
    numbered = sorted((place, at) for at, place in places.items() if place is not None)
    # A lone column headed "N" or "7" is not a choice.
    if choices := [at for order, (place, at) in enumerate(numbered) if place <= order]:
        return ChoiceColumns(choices, distractors)
    alike = ("choice", "option", "選択肢")
    repeated = [at for at, heading in enumerate(table.header) if header_key(heading) in alike]
    if len(repeated) > 1 or distractors:
        return ChoiceColumns(repeated if len(repeated) > 1 else [], distractors)
    # In "Correct answer, Option 2, Option 3", the answer is the first choice.
    later = [at for order, (place, at) in enumerate(numbered, 1) if place == order]
    if later and header_key(table.header[later[0]]).startswith(alike):
        return ChoiceColumns([], later)
    choices = _named_by_answers(table, free)
    return ChoiceColumns(choices, [], inferred=bool(choices))


def _named_by_answers(table: Table, free: list[int]) -> list[int]:
    """Neighbouring columns among which most answers pick. Read without them, `B` would be a word to type."""
    if (merged := table.columns.get("choices")) is not None:
        # One heading over several columns leaves the others without any.
        free = [merged, *(at for at in free if at > merged and not table.header[at])]
    rows = [row for row in table.rows if table.get(row, "answer")][:_ROWS_TO_TRY]
    filled = [at for at in free if any(row.cells[at] for row in rows)]
    if len(rows) > 2:  # A column that only repeats the answer is no choice.
        filled = [at for at in filled if any(row.cells[at] != table.get(row, "answer") for row in rows)]
    for _, neighbours in groupby(enumerate(filled), key=lambda pair: pair[1] - pair[0]):
        run = [at for _, at in neighbours]
        if 2 <= len(run) <= limits.CHOICES and merged in (None, run[0]):
            cells = ((table.get(row, "answer"), [row.cells[at] for at in run]) for row in rows)
            picks = sum(
                all(choices[:2]) and bool(key_readings(answer, without_labels(choices)))
                for answer, choices in cells
            )
            if 3 * picks > 2 * len(rows):
                return run
    return []

"""The scale of points that a sheet's columns use."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from config import limits
from config.errors import InputError
from config.responses.cells import whole_number
from config.responses.sheet import ResponseSheet

MOSTLY = 2 / 3
# A number off the scale that fills less of the sheet than this is a code or a slip.
_RARE = 0.05
# So is a lone number just past the end of a scale, once the end itself is this common.
_COMMON_IN_A_SHEET = 200
_COMMON_IN_A_COLUMN = 10


def scale_of(sheet: ResponseSheet, columns: Sequence[int]) -> tuple[int, ...]:
    """The points that these columns use. A rare number apart from the rest is refused, not scored."""
    counts: Counter[int] = Counter()
    for column in columns:
        for cell, count in sheet.counts[column].items():
            if (number := whole_number(cell)) is not None:
                counts[number] += count
    usual = sorted(number for number, count in counts.items() if count >= _RARE * counts.total())
    if not usual:
        raise InputError(sheet.table.fault("responses.no_answers", None))
    step = min((high - low for low, high in pairwise(usual)), default=1)
    if any(high - low > 2 * step for low, high in pairwise(usual)):
        # Codes such as 9 or -99 can be common too: keep to the run around the commonest number.
        usual = [counts.most_common(1)[0][0]]
    low, high = usual[0], usual[-1]
    common = _COMMON_IN_A_SHEET if len(columns) > 1 else _COMMON_IN_A_COLUMN
    while counts[low - step] > (counts[low] >= common):
        low -= step
    while counts[high + step] > (counts[high] >= common):
        high += step
    scale = tuple(
        sorted({*range(low, high + 1, step), *(number for number in counts if low <= number <= high)})
    )
    for column in columns:
        for cell in sheet.counts[column]:
            if (number := whole_number(cell)) is not None and number not in scale:
                raise InputError(
                    sheet.cell_fault("responses.off_the_scale", column, cell, low=low, high=high)
                )
    if not 2 <= len(scale) <= limits.CHOICES or max(-low, high) > limits.POINTS:
        raise InputError(
            sheet.table.fault(
                "responses.unusable_scale",
                None,
                column=sheet.table.header[columns[0]],
                low=low,
                high=high,
                limit=limits.CHOICES,
            )
        )
    return scale

"""A workbook or CSV file of questions, ours or in Kahoot's or Quizizz's columns."""

from dataclasses import replace

from config import limits
from config.errors import InputError, fault
from config.readers.draft import Draft, excerpt
from config.readers.headings import QUESTION_COLUMNS, may_be_answer
from config.readers.parameter_tables import read_parameter_table
from config.readers.question_rows import QuestionRows
from config.readers.ratings import Scale
from config.readers.sheet_blocks import blocks, read_levels, read_scale, read_settings
from config.sheets import Grid, Table, find_table, header_key
from config.sheets.delimited import read_delimited

_MOST_ROWS = 3 * limits.ITEMS
_GUIDES = ("guide", "help", "instructions", "readme", "説明", "使い方")
_NEEDS_WORDING = {"answer", "choices", "type", "points", "reverse", "safety", "min_length", "max_length"}


def _question_table(block: Grid) -> Table:
    table = find_table(block, QUESTION_COLUMNS, ["question"])
    assert table is not None
    free = [at for at in range(len(table.header)) if at not in table.columns.values()]
    answers = [at for at in free if may_be_answer(table.header[at])]
    if not answers and [header_key(table.header[at]) for at in free] == ["a"]:
        answers = free  # "Q" and "A".
    if "answer" in table.columns or len(answers) != 1:
        return table
    return replace(table, columns=table.columns | {"answer": answers[0]})


def has_question_header(text: str) -> bool:
    """Whether text of no named format is a sheet, such as cells pasted from Excel."""
    try:
        grid = read_delimited("\n".join(text[:20_000].split("\n")[:20]).replace('"', ""), "")
    except InputError:
        return False
    return any(
        name == "questions" and sum(map(bool, block.rows[0].cells)) > 1 for name, block in blocks(grid)
    )


def _no_header(grid: Grid) -> InputError:
    table = find_table(grid)
    assert table is not None
    return InputError(table.fault("readers.no_header", None, found=excerpt(", ".join(table.header))))


def read_question_sheets(draft: Draft, grids: list[Grid]) -> None:
    grids = [grid for grid in grids if grid.rows]
    if not grids:
        raise InputError(fault("sheets.empty", source=draft.source))
    if sum(len(grid.rows) for grid in grids) > _MOST_ROWS:
        raise InputError(fault("readers.too_many_items", source=draft.source, limit=limits.ITEMS))
    if any(any(row.cells[limits.COLUMNS :]) for grid in grids for row in grid.rows):
        raise InputError(fault("readers.too_many_columns", source=draft.source, limit=limits.COLUMNS))
    cut = [
        (grid, list(blocks(grid)))
        for grid in grids
        if header_key(grid.name) not in _GUIDES or len(grids) == 1
    ]
    tables = [_question_table(block) for _, found in cut for name, block in found if name == "questions"]
    is_worded = any(_NEEDS_WORDING & table.columns.keys() for table in tables)
    if not is_worded and any(read_parameter_table(draft, grid) for grid in grids):
        return
    if not tables:
        raise _no_header(grids[0])

    scale = Scale()
    for grid, found in cut:
        for name, block in found:
            if name == "levels":
                read_levels(draft, block)
            elif name == "scale":
                if scale.choices:
                    draft.skip(fault("readers.second_scale", source=block.source, row=block.rows[0].number))
                scale = read_scale(draft, block)
            elif name != "questions":
                used = read_settings(draft, block, headed=name == "settings")
                if not used and name == "preamble" and len(found) == 1:
                    draft.notes.append(fault("readers.unused_sheet", source=grid.source))
    # A lost level or setting changes every result, so it is no mere skipped row.
    if draft.skipped:
        raise InputError(*draft.skipped)
    for table in tables:
        draft.skipped += table.overlong
        pictures = next(grid.pictures for grid in grids if grid.source == table.source)
        QuestionRows(draft, table, scale, pictures).read()

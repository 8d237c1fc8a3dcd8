"""Tables that give numbers and no wording: P(correct) by level, or IRT parameters."""

import re

from config import limits
from config.errors import InputError
from config.exam import Item, Level
from config.measurement import IrtItem, Parameters
from config.readers.draft import Draft, oral_item, unusable
from config.sheets import Grid, Row, Table, find_table, header_key
from config.text import fold, number_readings

_LABELS = {
    "item": ("id", "item id", "question", "name", "no", "項目", "問題", "設問", "問題番号", "番号"),
    "topic": ("group", "category", "content", "分野", "単元"),
    "text": ("question text", "問題文"),
}
_IRT = {
    "a": ("discrimination", "slope", "alpha", "alphaj", "dscrmn", "a param", "irt a", "識別力"),
    "b": ("difficulty", "beta", "dffclt", "b param", "irt b", "困難度", "難易度"),
    "c": ("g", "guessing", "guess", "gussng", "c param", "irt c", "当て推量"),
    "d": ("u", "upper", "inattention"),
}
_QUESTIONS = ("question", "問題", "設問")
_THRESHOLD = re.compile(r"(c?b|betaj)\d+")
_PRIOR = ("prior", "事前確率", "事前分布")


def _named_item(table: Table, row: Row, name: str) -> Item:
    if not name:
        raise unusable("no_id")
    words = {"text": table.get(row, "text") or name, "topic": table.get(row, "topic")}
    return oral_item(name).model_copy(update=words)


def _needed(table: Table, row: Row, column: int) -> float:
    value = table.number(row, column)
    if value is None:
        raise unusable("blank_cell", column=table.header[column])
    return value


def _probability(table: Table, row: Row, column: int) -> float:
    value = _needed(table, row, column)
    if not 0 <= value <= 1:
        raise unusable("not_a_probability", value=row.cells[column], column=table.header[column])
    return value


def _read_probabilities(draft: Draft, table: Table, id_column: int, columns: list[int]) -> None:
    if header_key(table.header[id_column]) in ("level", "levels", "レベル"):
        raise InputError(table.fault("readers.levels_in_rows", None))
    columns = columns[::-1]  # The table has its highest level first.
    draft.levels = [Level(name=table.header[column]) for column in columns]
    probabilities, prior = {}, None
    for row in table.rows:
        with draft.reading(row.number, table.source):
            values = tuple(_probability(table, row, column) for column in columns)
            name = row.cells[id_column]
            if fold(name) in _PRIOR:
                prior = values
            else:
                draft.add(_named_item(table, row, name), row.number, source=table.source)
                probabilities[name] = tuple((round(1 - value, 15), value) for value in values)
    if sum(rows[0][1] - rows[-1][1] for rows in probabilities.values()) > 0:
        draft.note("levels_reversed", table.header_row, level=draft.levels[-1].name)
    states = tuple(range(len(columns)))
    draft.settings["parameters"] = Parameters(prior=prior, probabilities=probabilities, state_levels=states)


def _irt_item(table: Table, row: Row, thresholds: list[int]) -> IrtItem:
    a = _needed(table, row, table.columns["a"]) if "a" in table.columns else 1.0
    c, d = (
        _probability(table, row, table.columns[name]) if table.get(row, name) else default
        for name, default in (("c", 0.0), ("d", 1.0))
    )
    given = [column for column in thresholds if fold(row.cells[column]) not in ("", "na")] or thresholds[:1]
    b = tuple(_needed(table, row, column) for column in given)
    return IrtItem(a=a, b=b if len(b) > 1 else b[0], c=c, d=d)


def _read_irt(draft: Draft, table: Table, id_column: int | None, thresholds: list[int]) -> None:
    irt = {}
    for position, row in enumerate(table.rows, 1):
        with draft.reading(row.number, table.source):
            item = _named_item(table, row, str(position) if id_column is None else row.cells[id_column])
            irt[item.id] = _irt_item(table, row, thresholds)
            if (outcomes := len(irt[item.id].thresholds) + 1) > 2:
                points = tuple(range(outcomes))
                rating = {"kind": "rating", "choices": tuple(map(str, points)), "points": points}
                item = item.model_copy(update=rating | {"correct": (), "translations": {}})
            draft.add(item, row.number, source=table.source)
    draft.settings |= {"parameters": Parameters(irt=irt), "health": None}


def _numbers(table: Table, columns: list[int]) -> list[float | None]:
    cells = [row.cells[column] for row in table.rows for column in columns if row.cells[column]]
    return [next(reversed(number_readings(cell)), None) for cell in cells]


def read_parameter_table(draft: Draft, grid: Grid) -> bool:
    """Read the grid if it is such a table. Each faulty row is fatal: without it the model is another one."""
    table = find_table(grid, _LABELS | _IRT)
    if table is None or not table.rows:
        return False
    labels = {table.columns[name] for name in _LABELS if name in table.columns}
    first_is_label = 0 not in table.columns.values() and not _THRESHOLD.fullmatch(header_key(table.header[0]))
    id_column = table.columns.get("item", 0 if first_is_label else None)
    columns = [at for at, heading in enumerate(table.header) if heading and at not in {*labels, id_column}]
    # A column of remarks has text and no number in it.
    columns = [at for at in columns if set(_numbers(table, [at])) != {None}]
    thresholds = [at for at in columns if _THRESHOLD.fullmatch(header_key(table.header[at]))]
    thresholds = [table.columns["b"]] if "b" in table.columns else thresholds
    numbers = _numbers(table, columns)
    known = [number for number in numbers if number is not None]
    if 2 * len(known) <= len(numbers):
        return False
    # Levels may be named A, B, C or A2, B1, B2, but then every number is a probability, slips apart.
    outside = sum(not 0 <= number <= 1 for number in known)
    may_be_levels = all(table.header[at].isupper() or fold(table.header[at]) == "beta" for at in thresholds)
    is_irt = bool(thresholds) and (not may_be_levels or (outside > 1 and 4 * outside > len(known)))
    is_irt = is_irt and ("a" in table.columns or "b" in table.columns or min(known) < 0)
    if all(number == int(number) >= 0 for number in known) and outside and (may_be_levels or min(known) > 1):
        # Choices or ratings, unless they are percentages without their sign.
        is_question = id_column is not None and header_key(table.header[id_column]) in _QUESTIONS
        if is_question or not limits.CHOICES < max(known) <= 100:
            return False
        is_irt = False
    if not is_irt and (id_column is None or len(columns) < 2):
        return False
    if not is_irt and 4 * outside > len(known) and sum(number < 0 for number in known) > 1:
        raise InputError(table.fault("readers.irt_headings", None))
    if is_irt and not outside and {"a", "b"} <= {*map(header_key, table.header)}:
        draft.note("read_as_irt", table.header_row)
    if table.overlong:
        raise InputError(*table.overlong)
    draft.strict = True
    draft.settings["language"] = "en"
    if is_irt:
        _read_irt(draft, table, id_column, thresholds)
    elif id_column is not None:
        _read_probabilities(draft, table, id_column, columns)
    used = {id_column, *labels, *([*thresholds, *table.columns.values()] if is_irt else columns)}
    for column, heading in enumerate(table.header):
        if heading and column not in used:
            draft.note("unused_column", table.header_row, column=heading)
    return True

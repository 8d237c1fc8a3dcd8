"""Sheets of essays, graded or not, with English or Japanese headings."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from config.errors import Fault, InputError
from config.limits import ESSAY_CHARACTERS
from config.sheets import Row, Table, header_key, read_table
from config.text import format_number, is_blank, narrow, parse_number

Scale = tuple[int, int]

USUAL_SCALE: Scale = (1, 5)
WIDEST_SCALE = 100

_MOST_FAULTS = 20
_COLUMNS = {
    "text": (
        # Beside a "response", an "answer" is the right one.
        *("essay", "essay text", "full text", "student answer", "student response", "response"),
        *("answer", "answer text", "答案", "本文", "回答", "解答", "作文", "小論文", "記述", "テキスト"),
    ),
    "grade": (
        *("score", "mark", "points", "grade 1", "score 1", "rater 1"),
        *("評点", "点数", "得点", "評価", "採点", "成績", "スコア", "評点1"),
    ),
    "first_rater": ("rater 1", "grader 1", "採点者1"),
    "second_grade": (
        "grade 2",
        "score 2",
        "rater 2",
        "grader 2",
        "second score",
        "評点2",
        "点数2",
        "採点者2",
    ),
    "prompt": ("prompt id", "essay set", "question id", "課題", "課題ID", "設問番号", "問題番号"),
    "question": ("prompt text", "question text", "設問", "問題", "問題文", "課題文"),
    "reference": ("reference answer", "model answer", "模範解答", "解答例"),
    "label": (
        *("name", "student", "student name", "student id", "student number", "id", "number"),
        *("氏名", "名前", "学籍番号", "出席番号", "番号"),
    ),
}


@dataclass(frozen=True)
class SheetEssay:
    row: int
    text: str
    grade: float | None
    prompt: str
    """The id that groups essays: the `prompt` column or, without one, the question."""
    question: str
    reference: str
    label: str
    """The writer's name or number."""


@dataclass(frozen=True)
class EssaySheet:
    table: Table
    essays: list[SheetEssay]
    """One for each row of the table, in order."""

    def passed_over(self, name: str) -> list[Fault]:
        """Other columns that could be the `text` or the `grade`: beside Score, Grade may be a school year."""
        table, keys = self.table, {header_key(heading) for heading in _COLUMNS[name]}
        return [
            table.fault(
                "essay_files.passed_over", None, used=table.header[table.columns[name]], other=heading
            )
            for at, heading in enumerate(table.header)
            if header_key(heading) in keys and at not in table.columns.values()
        ]

    def two_grades(self) -> dict[int, tuple[float, float]]:
        """Row → two people's grades, where it has both. Beside two raters, `grade` is their resolved one."""
        first = "first_rater" if "first_rater" in self.table.columns else "grade"
        pairs = {
            row.number: [parse_number(self.table.get(row, name)) for name in (first, "second_grade")]
            for row in self.table.rows
        }
        return {row: (one, two) for row, (one, two) in pairs.items() if one is not None and two is not None}


def read_essays(
    file: Path | bytes, filename: str = "", *, scale: Scale | None = None, graded: bool = False
) -> EssaySheet:
    """Every row of the sheet, or an InputError that lists the bad ones. A blank grade is None.

    With `graded`, the sheet must have a column of grades. With `scale`, grades must lie on it.
    """
    table = read_table(file, filename, columns=_COLUMNS, required=("text", "grade") if graded else ("text",))
    essays: list[SheetEssay] = []
    faults: list[Fault] = []
    for row in table.rows:
        try:
            essays.append(_essay(table, row, _grade(table, row, scale)))
        except InputError as error:
            faults += error.faults
        if (length := len(table.get(row, "text"))) > ESSAY_CHARACTERS:
            faults.append(table.fault("essay_files.too_long", row, length=length, most=ESSAY_CHARACTERS))
    if faults:
        raise InputError(*_first_of(table, faults))
    return EssaySheet(table, essays)


def read_to_score(file: Path) -> EssaySheet:
    """Every row of the sheet, with no grade: whatever its other columns hold is no reason to refuse it."""
    table = read_table(file, columns=_COLUMNS, required=("text",))
    blank = table.empty_rows
    if len(table.header) == 1 and table.rows:  # In a single column, an empty essay is an empty line.
        blank = [*{*range(table.header_row + 1, table.rows[-1].number)} - {row.number for row in table.rows}]
    rows = [*table.rows, *(Row(number, [""] * len(table.header)) for number in blank)]
    table = replace(table, rows=sorted(rows, key=lambda row: row.number))
    return EssaySheet(table, [_essay(table, row, None) for row in table.rows])


def scale_of(table: Table, essays: Sequence[SheetEssay]) -> Scale:
    """1-5 if that holds every grade, and otherwise the grades' own range."""
    graded = sorted((essay.grade, essay.row) for essay in essays if essay.grade is not None)
    grades = sorted({grade for grade, _ in graded})
    if not grades or (USUAL_SCALE[0] <= grades[0] and grades[-1] <= USUAL_SCALE[1]):
        return USUAL_SCALE
    low, high = math.floor(grades[0]), math.ceil(grades[-1])
    # A slip such as 33 for 3, or a code such as -9 for "absent", would bend every score.
    for (grade, row), rest in ((graded[-1], grades[:-1]), (graded[0], grades[1:])):
        gap = min((abs(grade - other) for other in rest), default=0)
        if high - low > WIDEST_SCALE or (len(rest) > 1 and gap > max(3, rest[-1] - rest[0])):
            values: dict[str, str | int | float] = {"grade": format_number(grade), "most": WIDEST_SCALE}
            key = "stray_grade" if gap > 3 else "scale_too_wide"
            raise InputError(Fault(key=f"essay_files.{key}", values=values, source=table.source, row=row))
    return low, max(high, low + 1)


def prompt_id(text: str) -> str:
    """One spelling for an id, which some programs write as 1.0. The ids 1.1 and 1.10 stay apart."""
    return re.sub(r"^(\d+)\.0$", r"\1", narrow(text))


def _essay(table: Table, row: Row, grade: float | None) -> SheetEssay:
    prompt, question = prompt_id(table.shared(row, "prompt")), table.shared(row, "question")
    return SheetEssay(
        row=row.number,
        text=table.get(row, "text"),
        grade=grade,
        prompt=prompt if "prompt" in table.columns else narrow(question),
        question=question or prompt,
        reference=table.shared(row, "reference")[:ESSAY_CHARACTERS],
        label=table.get(row, "label"),
    )


def _grade(table: Table, row: Row, scale: Scale | None) -> float | None:
    cell = narrow(table.get(row, "grade"))
    if is_blank(cell):
        return None
    if cell.endswith("%"):  # A number elsewhere, but 80 or 0.8 here?
        raise InputError(table.fault("essay_files.per_cent", row, grade=cell[:40]))
    grade = parse_number(cell.removesuffix("点")) if cell.endswith("点") else None
    grade = table.number(row, "grade") if grade is None else grade
    if grade is not None and scale and not scale[0] <= grade <= scale[1]:
        raise InputError(table.fault("essay_files.off_scale", row, grade=cell, low=scale[0], high=scale[1]))
    return grade


def _first_of(table: Table, faults: list[Fault]) -> list[Fault]:
    if len(faults) <= _MOST_FAULTS:
        return faults
    more = Fault(key="essay_files.more", values={"count": len(faults) - _MOST_FAULTS}, source=table.source)
    return [*faults[:_MOST_FAULTS], more]

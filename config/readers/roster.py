"""A class's names and student numbers, from a file or pasted."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from config import limits
from config.errors import Fault, InputError, fault
from config.sheets import DateCell, Grid, Row, Table, decode, find_table, is_workbook, read_grids
from config.sheets.reading import check_size
from config.text import fold, is_japanese, narrow

_COLUMNS = {
    "student number": (
        *("student id", "student no", "id number", "matriculation number", "registration number", "sid"),
        *("学籍番号", "学生番号", "生徒番号", "受験番号", "社員番号", "employee id", "employee number"),
        *("roll number", "roll no", "id", "number", "出席番号", "番号", "no"),
    ),
    "full name": (
        *(
            "student name",
            "name of student",
            "pupil name",
            "氏名",
            "学生氏名",
            "生徒氏名",
            "学生名",
            "生徒名",
        ),
        *("name", "names", "名前", "student", "students", "pupil"),
    ),
    "family": ("family name", "last name", "surname", "姓", "名字", "苗字"),
    "given": ("given name", "first name", "forename", "名"),
}
_MOST_TITLE_ROWS = 5
_LIST_MARK = re.compile(r"^(?:\d{1,3}[.)．）]\s*(?=\D)|[-•・*]\s*)")
_NUMBER = re.compile(r"(?=\D*\d)[\w./-]+", re.ASCII)
_ROUNDED = re.compile(r"\d\.\d+e\+\d+", re.IGNORECASE)


class Student(NamedTuple):
    """One of the two may be empty."""

    number: str
    name: str


class Roster(NamedTuple):
    students: tuple[Student, ...]
    skipped: tuple[Fault, ...]


def _name(table: Table, row: Row) -> str:
    full, family, given = (table.get(row, name) for name in ("full name", "family", "given"))
    if full and (given or not family or family in full):
        return full
    given = given or full  # Beside "Surname", "Name" is the given name.
    return f"{family} {given}" if is_japanese(family + given) else f"{given} {family}"


def _from_cells(cells: list[str]) -> tuple[str, str]:
    """With no header, the longest word with a digit in it is the number, and the other words are the name."""
    if date := next((cell for cell in cells if isinstance(cell, DateCell) or _ROUNDED.fullmatch(cell)), None):
        return date, ""
    words = [word for word in _LIST_MARK.sub("", " ".join(cells).strip()).split() if "@" not in word]
    numbers = [word for word in words if _NUMBER.fullmatch(narrow(word).strip("(),;:"))]
    name = " ".join(word for word in words if word not in numbers).strip(" ,;:-")
    return narrow(max(numbers, key=len, default="")).strip("(),;:"), name


def _has_real_header(table: Table) -> bool:
    """In a bare list, somebody's name can look like a heading: Sid, or SID."""
    if len(table.columns) > 1:
        return True
    numbered = any(_NUMBER.fullmatch(narrow(table.get(row, "student number"))) for row in table.rows)
    return len(table.above) <= _MOST_TITLE_ROWS and (numbered or "student number" not in table.columns)


def _headed(grid: Grid) -> Table | None:
    found = (find_table(grid, _COLUMNS, [name]) for name in _COLUMNS)
    tables = (table for table in found if table and _has_real_header(table))
    return max(tables, key=lambda table: len(table.columns), default=None)


def _entries(grids: list[Grid], skipped: list[Fault]) -> Iterator[tuple[int, str, str]]:
    tables = [table for grid in grids if (table := _headed(grid))]
    if tables:
        skipped += tables[0].overlong
        skipped += [fault("roster_file.other_sheet", source=table.source) for table in tables[1:]]
        for row in tables[0].rows:
            yield row.number, tables[0].get(row, "student number"), _name(tables[0], row)
        return
    rows = grids[0].rows
    if len(rows) == 1 and not any(character.isdigit() for cell in rows[0].cells for character in cell):
        names = [name for cell in rows[0].cells for name in cell.split("、") if name]
        if len(names) > 2:  # Two may be one person, as "Family, Given".
            rows = [Row(rows[0].number, [name]) for name in names]
    for row in rows:
        yield row.number, *_from_cells(row.cells)


def read_roster(data: bytes, filename: str = "") -> Roster:
    """A sheet with a column of names, of numbers or both; or the same with no header, a person a line."""
    if not is_workbook(data):
        check_size(len(data), limits.TEST_TEXT_BYTES, filename)
        data = decode(data, filename).replace("，", ",").encode()
    skipped: list[Fault] = []
    students: list[Student] = []
    rows: dict[str, int] = {}
    for row, number, name in _entries(read_grids(data, filename), skipped):
        student = Student(narrow(number), " ".join(name.split()))
        key = fold(student.number or student.name)
        if isinstance(number, DateCell) or _ROUNDED.fullmatch(number):
            skipped.append(fault("roster_file.converted", source=filename, row=row, value=str(number)))
        elif not key or max(map(len, student)) > limits.NAME_CHARACTERS:
            skipped.append(
                fault("roster_file.not_a_person", source=filename, row=row, limit=limits.NAME_CHARACTERS)
            )
        elif key in rows:
            who = student.number or student.name
            skipped.append(fault("roster_file.twice", source=filename, row=row, who=who, first=rows[key]))
        else:
            rows[key] = row
            students.append(student)
        if len(students) + len(skipped) > limits.ROSTER:
            raise InputError(fault("roster_file.too_many", source=filename, limit=limits.ROSTER))
    if not students:
        raise InputError(*skipped, fault("roster_file.nobody", source=filename))
    return Roster(tuple(students), tuple(skipped))

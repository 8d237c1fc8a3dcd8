"""The rows of a table of questions."""

import re
from collections.abc import Sequence
from hashlib import sha256
from itertools import pairwise
from typing import Any

from config.errors import InputError
from config.exam import Item, Kind, Prompt
from config.readers import headings
from config.readers.choice_cells import split_choices, without_labels
from config.readers.choice_columns import choice_columns
from config.readers.draft import Draft, choice_item, length_unit, unusable
from config.readers.keys import (
    Key,
    Style,
    choose_key,
    key_readings,
    spellings,
    usual_style,
    written_item,
)
from config.readers.ratings import Scale, rating_item, scale_of, whole_number
from config.readers.sheet_blocks import flag
from config.readers.typed_lines import without_tick
from config.sheets import DateCell, Row, Table, header_key
from config.sheets.grid import ErrorCell, Picture
from config.text import fold, narrow, number_readings

_MONTH = "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_SAVED_DATE = re.compile(rf"\d\d?-{_MONTH}|{_MONTH}-\d\d")
_SAVED_JAPANESE_DATE = re.compile(r"\d\d?月\d\d?日")
_PLAIN_FIELDS = ("passage", "explanation", "picture", "audio", "topic")


def _is_scale(choices: list[str]) -> bool:
    """Whether choices carry points. Bare numbers do only if they count up or down: 10, 25, 40 lacks a key."""
    points = scale_of(choices).points
    is_run = all(abs(one - other) == 1 for one, other in pairwise(points))
    return bool(points) and (is_run or not all(map(number_readings, choices)))


def _check_dates(cells: list[str]) -> None:
    """Excel turns 1/2 into a date, and writes it to CSV as 2-Jan or 1月2日."""
    numeric = any(number_readings(cell.replace("/", "")) for cell in cells if cell[:1].isdigit())
    for cell in cells:
        if isinstance(cell, DateCell) or _SAVED_DATE.fullmatch(cell):
            raise unusable("date", value=cell)
        if numeric and _SAVED_JAPANESE_DATE.fullmatch(cell):
            raise unusable("date", value=cell)


class QuestionRows:
    def __init__(self, draft: Draft, table: Table, scale: Scale, pictures: Sequence[Picture]) -> None:
        self.draft, self.table, self.scale, self.pictures = draft, table, scale, pictures
        self.choice_columns, self.distractors, inferred = choice_columns(table)
        if inferred:
            first, last = (self.choice_columns[end] + 1 for end in (0, -1))
            self._note("choices_inferred", None, first=str(first), last=str(last))
        used = {*table.columns.values(), *self.distractors, *self.choice_columns}
        self.unused = [at for at in range(len(table.header)) if at not in used]
        # A lone F may be fluorine.
        self.marks_truth = {"t", "f"} <= {
            fold(table.get(row, "answer")) for row in table.rows if not any(self._choices(row))
        }
        timed = "time" in table.columns and bool(self.choice_columns)
        first_choice = header_key(table.header[self.choice_columns[0]]) if timed else ""
        self.is_kahoot = first_choice == "answer1"
        self.is_quizizz = first_choice == "option1" and "type" in table.columns

    def read(self) -> None:
        table = self.table
        readings = [key_readings(table.get(row, "answer"), self._choices(row)) for row in table.rows]
        usual = usual_style(readings)
        if (self.is_kahoot or self.is_quizizz) and usual is None:
            usual = "number"
        self._check_counting(readings, usual)
        for row, found in zip(table.rows, readings, strict=True):
            # A template's numbered rows and default time limits, with nothing typed in them, or a rule.
            unfilled = {table.columns.get(name) for name in ("number", "time")}
            if any(
                cell.strip("-:")
                for at, cell in enumerate(row.cells)
                if at not in unfilled and (at or not cell.isdigit())
            ):
                with self.draft.reading(row.number, table.source):
                    part = self._part(row, found, usual)
                    self.draft.add(
                        part, row.number, source=table.source, label=narrow(table.get(row, "number"))
                    )
        for at in self.unused:
            if table.header[at] and any(row.cells[at] for row in table.rows):
                self._note("unused_column", None, column=table.header[at][:80])
        rows = {row.number for row in table.rows}
        for picture in self.pictures:
            if picture.row > table.header_row and picture.row not in rows:
                self._note("stray_picture", Row(picture.row, []))
        if "time" in table.columns:
            self._note("time_limits", None)

    def _note(self, key: str, row: Row | None, **values: str) -> None:
        self.draft.notes.append(self.table.fault(f"readers.{key}", row, **values))

    def _check_counting(self, readings: list[dict[Style, Key]], usual: Style | None) -> None:
        """If the answers count from 0, every other row would be read one choice too early."""
        if any("number" in found for found in readings):
            headed = [headings.choice_position(self.table.header[at]) for at in self.choice_columns]
            if -1 in headed and usual in ("number", None):
                raise InputError(self.table.fault("readers.counts_from_zero", None))
            for row, found in zip(self.table.rows, readings, strict=True):
                if not found and narrow(self.table.get(row, "answer")) == "0" and any(self._choices(row)):
                    raise InputError(self.table.fault("readers.counts_from_zero", row))

    def _choices(self, row: Row) -> list[str]:
        """By column, blanks included."""
        choices = [row.cells[at] for at in self.choice_columns]
        cell = self.table.get(row, "choices")
        choices = choices if any(choices) or not cell else split_choices(cell)
        # In a rating, "1. Never" gives the points.
        return without_labels(choices) if self.table.get(row, "answer") or cell else choices

    def _wrong_answers(self, row: Row) -> list[str]:
        cells = [row.cells[at] for at in self.distractors]
        is_list = len(cells) == 1 and header_key(self.table.header[self.distractors[0]]).endswith("s")
        return split_choices(cells[0]) if is_list else [*filter(None, cells)]

    def _kind(self, row: Row) -> str | None:
        table = self.table
        if named := table.get(row, "type"):
            if header_key(named) not in headings.KINDS:
                raise unusable("unknown_type", type=named)
            return headings.KINDS[header_key(named)]
        choices = list(filter(None, self._choices(row)))
        if answer := table.get(row, "answer"):
            return "truefalse" if self.marks_truth and not choices and fold(answer) in ("t", "f") else None
        if not choices and any(table.get(row, name) for name in ("min_length", "max_length", "reference")):
            return "essay"
        if self.scale.choices or {"reverse", "safety"} & table.columns.keys():
            return "rating"
        if "answer" not in table.columns:
            if "points" in table.columns or _is_scale(choices):
                return "rating"
            if header_key(table.header[table.columns["question"]]) in (
                "prompt",
                "essayprompt",
                "課題",
                "課題文",
            ):
                return "essay"
        return None

    def _part(self, row: Row, readings: dict[Style, Key], usual: Style | None) -> Item | Prompt:
        table = self.table
        kind = self._kind(row)
        self.draft.strict |= kind == "rating"
        for at, cell in enumerate(row.cells):
            if (isinstance(cell, ErrorCell) or cell == "#NAME?") and at not in self.unused:
                raise unusable("formula_error", value=cell)
        text = table.get(row, "question")
        if not text:
            raise unusable("no_text")
        if kind == "essay":
            return self._prompt(row, text)
        wrong = self._wrong_answers(row)
        _check_dates([table.get(row, "answer"), table.get(row, "choices"), *self._choices(row), *wrong])
        item = self._rating(row, text) if kind == "rating" else self._keyed(row, text, kind, readings, usual)
        return item.model_copy(update=self._details(row, item))

    def _keyed(
        self, row: Row, text: str, kind: str | None, readings: dict[Style, Key], usual: Style | None
    ) -> Item:
        table = self.table
        answer, choices = table.get(row, "answer"), self._choices(row)
        if kind in ("text", "number") or not any([*choices, *self._wrong_answers(row)]):
            has_columns = bool(self.choice_columns) or "choices" in table.columns
            is_letter = bool(re.fullmatch("[A-E]", narrow(answer)))
            is_sum = header_key(text) in ("total", "sum", "合計")
            lacks_choices = (has_columns and (is_letter or is_sum)) or (is_letter and text.isdecimal())
            if kind in ("choice", "single", "multiple") or (kind is None and lacks_choices):
                raise unusable("too_few_choices")
            # Quizizz lists the accepted answers of a blank as its options.
            given = [*filter(None, choices)] or spellings(answer)
            if any(choices) and answer and not readings:
                given = [*spellings(answer), *given]
            given += spellings(table.get(row, "spellings"))
            return written_item(text, given, kind, decimal_comma=table.delimiter == ";")
        if not any(choices):
            if not answer:
                raise unusable("no_answer")
            # Sorted, so that the key is not always first where choices are not shuffled.
            choices = sorted([answer, *self._wrong_answers(row)])
            return choice_item(text, choices, [answer])
        starred = [at for at, choice in enumerate(choices) if without_tick(choice) != choice]
        if "answer" not in table.columns:
            if not starred:
                raise unusable("no_answer_column")
            choices = without_labels([*map(without_tick, choices)])
            correct = [choices[at] for at in starred]
        else:
            correct = [choices[at] for at in choose_key(answer, choices, readings, usual)]
        # Kahoot takes any one of several correct answers.
        wanted: Kind | None = "single" if kind == "single" or self.is_kahoot else None
        return choice_item(
            text, [*filter(None, choices)], correct, "multiple" if kind == "multiple" else wanted
        )

    def _rating(self, row: Row, text: str) -> Item:
        table = self.table
        if table.get(row, "answer"):
            raise unusable("rating_with_key")
        choices = [*filter(None, self._choices(row))]
        points = [
            whole_number(part) for part in re.split(r"[\s,;|/、]+", narrow(table.get(row, "points"))) if part
        ]
        scale = scale_of(choices or self.scale.choices, points)
        if not points and (not choices or scale.choices == self.scale.choices):
            scale = self.scale
        if not self.scale.choices:
            self.scale = scale  # With no table of choices, the first row's serve the rows that have none.
        return rating_item(
            text, scale, reverse=flag(table.get(row, "reverse")), safety=table.get(row, "safety")
        )

    def _details(self, row: Row, item: Item) -> dict[str, Any]:
        table = self.table
        details: dict[str, Any] = {name: str(table.shared(row, name)) for name in _PLAIN_FIELDS}
        details["id"] = str(table.get(row, "id"))
        details |= {name: flag(cell) for name in ("shuffle", "always") if (cell := table.get(row, name))}
        details["picture"] = details["picture"] or self._placed_picture(row)
        if item.kind == "rating":
            details["shuffle"] = False
        elif table.get(row, "safety"):
            raise unusable("only_for_ratings")
        elif table.get(row, "points") not in ("", "1"):
            self._note("one_point", row)
        if item.kind == "number" and (tolerance := table.number(row, "tolerance")) is not None:
            if tolerance < 0 or "%" in narrow(table.get(row, "tolerance")):
                raise unusable("bad_tolerance", value=table.get(row, "tolerance"))
            details["tolerance"] = tolerance
        if difficulty := table.get(row, "difficulty"):
            details["difficulty"] = headings.DIFFICULTIES.get(header_key(difficulty))
            if details["difficulty"] is None:
                self._note("unknown_difficulty", row, value=difficulty[:80])
        return details

    def _placed_picture(self, row: Row) -> str:
        """The name of the picture that lies on this row of the sheet, if one does."""
        placed = [picture for picture in self.pictures if picture.row == row.number]
        if len(placed) > 1:
            raise unusable("choice_media")
        if not placed:
            return ""
        name = sha256(placed[0].content).hexdigest()[:12] + placed[0].suffix
        self.draft.media[name] = placed[0].content
        return name

    def _prompt(self, row: Row, text: str) -> Prompt:
        table = self.table
        lengths = {
            name: whole_number(cell)
            for name in ("min_length", "max_length")
            if (cell := table.get(row, name))
        }
        named = " ".join(header_key(table.header[table.columns[name]]) for name in lengths)
        unit = (
            "words" if re.search("word|語", named) else "characters" if re.search("char|字", named) else None
        )
        if cell := table.get(row, "unit"):
            unit = headings.UNITS.get(header_key(cell))
            if unit is None:
                raise unusable("unknown_unit", value=cell)
        if table.get(row, "picture") or table.get(row, "audio") or self._placed_picture(row):
            raise unusable("essay_media")
        return Prompt.model_validate(
            {
                "id": table.get(row, "id"),
                "text": "\n\n".join(filter(None, (table.shared(row, "passage"), text))),
                "unit": unit or length_unit(text),
                "reference": table.get(row, "reference") or table.get(row, "answer"),
            }
            | lengths
        )

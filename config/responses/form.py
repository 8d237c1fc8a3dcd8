"""The test that a response sheet implies, for an author who has only the sheet."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from config import limits
from config.catalogue import Language
from config.errors import Fault, InputError, fault
from config.exam import Exam, Item
from config.readers.draft import oral_item
from config.responses.cells import mark, whole_number
from config.responses.key import keyed_items
from config.responses.scale import MOSTLY, scale_of
from config.responses.sheet import ResponseSheet, listing
from config.sheets import header_key, parse_number
from config.text import is_japanese

_NOT_AN_ITEM = re.compile(
    r"|unnamed\d+|#|no|row|index|seqn|(first|last|full|user|sur)?name|e?mail(address)?|timestamp|date|time"
    r"|(student|person|respondent|participant|subject|user|case|candidate|examinee|patient|attempt)?"
    r"(id|no|number|name)?|total(score)?|score|sum|percent|grade|age|sex|gender|group|class|year|school|booklet"
    r"|(sub|raw|final|overall)?(total|percent(age)?|%)(score|correct|marks|points)?|(raw|final)score|pass(ed)?"
    r"|pupil|roll(no|number)|(クラス|生徒|学生)(番号|id)?|小計|総得点|正[答解][数率]|合否"
    r"|(known|true)?level|levelindex|confidence|questions"
    r"|氏名|名前|(学籍|出席|受験|社員)?番号|合計点?|得点|点数|年齢|性別|学年|組|クラス|レベル|タイムスタンプ|日付|日時"
)
_LISTS_ITEMS = re.compile(r"(item|question)(id|no|number)?|(問題|設問|項目)(番号|id)?")
_ROWS_TO_SUM = 200


@dataclass(frozen=True)
class Form:
    exam: Exam
    columns: list[int]
    notices: list[Fault]


def infer_form(
    sheet: ResponseSheet,
    title: str,
    key: Mapping[str, str] | None,
    ignored: Collection[int],
    scale: tuple[int, ...] = (),
) -> Form:
    """An item for each column of answers, worded as its id. Names, totals and the like are left out."""
    header = sheet.table.header
    if key is None and sheet.key_row is not None:
        key = {item: cell for item, cell in zip(header[1:], sheet.key_row.cells[1:], strict=True) if cell}
    candidates = [
        column for column, heading in enumerate(header) if column not in ignored and _is_item_heading(heading)
    ]
    for column, heading in enumerate(header):
        if (
            column not in ignored
            and _LISTS_ITEMS.fullmatch(header_key(heading))
            and len(sheet.counts[column]) > 2
        ):
            raise InputError(sheet.table.fault("responses.items_in_rows", None, column=heading))
    if key is not None:
        keys = {sheet.require(item): choice for item, choice in key.items()}
        columns = [column for column in sorted(keys) if column in candidates]
    else:
        columns = _without_totals(
            sheet, [column for column in candidates if _holds_scores(sheet.counts[column])]
        )
    if not columns or (
        key is None and len(columns) < sum(_holds_letters(sheet.counts[c]) for c in candidates)
    ):
        raise InputError(sheet.table.fault("responses.no_answers", None))
    if len(columns) > limits.ITEMS:
        raise InputError(sheet.table.fault("responses.too_many_items", None, limit=limits.ITEMS))
    if len(set(header)) < len(header) and all(_score(header[column]) is not None for column in columns):
        raise InputError(sheet.table.fault("responses.no_header", None))
    for column in columns:
        sheet.find(header[column])  # Refuses a heading that is there twice.

    items = _scored_items(sheet, columns, scale) if key is None else keyed_items(sheet, columns, keys)
    language: Language = "ja" if is_japanese("".join(header)) else "en"
    left_out = [heading for column, heading in enumerate(header) if heading and column not in columns]
    notices = [fault("responses.left_out", columns=listing(left_out, 20))] if left_out else []
    # A subtotal among marks, or -1 for no answer, would otherwise pass for a rating unseen.
    rated = [item for item in items if item.kind == "rating"]
    points = [point for item in rated for point in item.points]
    if rated and not scale and (len(rated) < len(items) or min(points) < 0):
        names = listing([item.id for item in rated], 20)
        notices.append(fault("responses.read_as_points", columns=names, low=min(points), high=max(points)))
    return Form(Exam(title=title, language=language, items=tuple(items)), columns, notices)


def columns_in_order(sheet: ResponseSheet, exam: Exam) -> Sequence[int | None]:
    header = sheet.table.header
    columns = [
        at for at, heading in enumerate(header) if len(header) == len(exam.items) or _is_item_heading(heading)
    ]
    if len(columns) != len(exam.items):
        raise InputError(
            sheet.table.fault("responses.position_count", None, items=len(exam.items), columns=len(columns))
        )
    return columns


def _is_item_heading(heading: str) -> bool:
    return not _NOT_AN_ITEM.fullmatch(header_key(heading))


def _score(cell: str) -> int | None:
    number = whole_number(cell)
    return mark(cell) if number is None else number


def _holds_scores(counts: Counter[str]) -> bool:
    """Mostly numbers or marks, of few kinds. A stray cell among them is a fault to report later."""
    scores = Counter(
        {cell: n for cell, n in counts.items() if parse_number(cell) is not None or mark(cell) is not None}
    )
    usual = sum(count for _, count in scores.most_common(limits.CHOICES))
    return bool(counts) and usual >= MOSTLY * counts.total() and len(scores) <= limits.CHOICES + 3


def _holds_letters(counts: Counter[str]) -> bool:
    return 0 < len(counts) <= limits.CHOICES and not _holds_scores(counts)


def _without_totals(sheet: ResponseSheet, columns: list[int]) -> list[int]:
    """Without a column that is the sum of all the others, whatever its heading."""
    if len(columns) < 3:
        return columns
    step = 1 + len(sheet.table.rows) // _ROWS_TO_SUM
    scores = np.array(
        [
            [(cell in sheet.counts[column] and _score(cell)) or 0 for cell in sheet.columns[column][::step]]
            for column in columns
        ],
        dtype=float,
    )
    is_total = (2 * scores == scores.sum(axis=0)).all(axis=1) & scores.any(axis=1)
    return [column for column, total in zip(columns, is_total, strict=True) if not total]


def _scored_items(sheet: ResponseSheet, columns: Sequence[int], scale: tuple[int, ...]) -> list[Item]:
    """Right/wrong items where most columns hold only 0 and 1; otherwise ratings on one shared scale."""
    header = sheet.table.header
    marked = {column for column in columns if set(map(_score, sheet.counts[column])) <= {0, 1, None}}
    if scale or len(marked) < MOSTLY * len(columns):
        shared = scale or scale_of(sheet, columns)
        return [_rating_item(header[column], shared) for column in columns]
    return [
        oral_item(header[column])
        if column in marked
        else _rating_item(header[column], scale_of(sheet, [column]))
        for column in columns
    ]


def _rating_item(name: str, scale: tuple[int, ...]) -> Item:
    return Item(
        id=name, kind="rating", text=name, choices=tuple(map(str, scale)), points=scale, shuffle=False
    )

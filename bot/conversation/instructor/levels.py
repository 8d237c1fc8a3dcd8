"""Changing a test's title, its levels and its length."""

import re
from math import ceil

from markupsafe import Markup

from bot.conversation.access import own_test
from bot.conversation.forms import load_form
from bot.conversation.instructor.authoring import revised
from bot.conversation.instructor.descriptions import length_and_error
from bot.conversation.instructor.exams import present_test
from bot.conversation.instructor.proposals import publish
from bot.conversation.instructor.widgets import back, typed_count, typed_title
from bot.conversation.ledger import Stale
from bot.conversation.publishing import propose
from bot.conversation.routes import Routes
from bot.conversation.turn import Turn
from bot.conversation.voice import paragraphs
from bot.records.listings import Listing
from config.errors import InputError, fault
from config.exam import Exam, Level
from config.levels import has_bands, levels_of, total_range
from config.revising import reworded
from config.text import narrow

routes = Routes()

_START = re.compile(r"(\d{1,6}) ?(%)?(?:点|~|-)*")
_NO_LENGTH = dict.fromkeys(("stop", "questions", "min_questions", "max_questions", "mean_questions", "cost"))


def _own_exam(turn: Turn, test_id: str) -> tuple[Listing, Exam]:
    listing = own_test(turn, turn.person, test_id)
    exam = load_form(turn, listing.version).exam
    if not exam.items:
        raise Stale
    return listing, exam


@routes.on("tap", "retitle")
def ask_title(turn: Turn, test_id: str) -> None:
    own_test(turn, turn.person, test_id)
    turn.expect("title", test_id)
    turn.show(turn.say("edit.ask_title"), [back(turn, "edit", test_id)])


@routes.on("text", "title")
def set_title(turn: Turn, text: str, test_id: str) -> None:
    listing = own_test(turn, turn.person, test_id)
    if title := typed_title(turn, text):
        exam = load_form(turn, listing.version).exam
        publish(turn, listing, revised(turn, listing, **reworded(exam, "title", title)))
        present_test(turn, listing)


@routes.on("tap", "levels")
def ask_levels(turn: Turn, test_id: str) -> None:
    _, exam = _own_exam(turn, test_id)
    rows = [
        " | ".join(
            str(part)
            for part in (level.from_total, level.name, " ".join(level.meaning.split()))
            if part not in (None, "")
        )
        for level in levels_of(exam)
    ]
    how = (
        turn.say("edit.ask_bands", most=total_range(exam)[1])
        if has_bands(exam)
        else turn.say("edit.ask_names")
    )
    turn.expect("levels", test_id)
    turn.show(paragraphs(how, Markup("<pre>{}</pre>").format("\n".join(rows))), [back(turn, "edit", test_id)])


def parse_levels(text: str, exam: Exam) -> list[Level]:
    lowest, highest = total_range(exam)
    levels = []
    for row, line in enumerate(text.splitlines(), 1):
        if not line.strip():
            continue
        parts = [part.strip() for part in re.split(r"[|｜]", line)]
        start = None
        if has_bands(exam):
            typed = _START.fullmatch(narrow(parts.pop(0)))
            if typed is None or not parts:
                raise InputError(fault("edit.bad_band", row=row))
            start = lowest + ceil((highest - lowest) * int(typed[1]) / 100) if typed[2] else int(typed[1])
        levels.append(Level(name=parts[0], meaning=" | ".join(parts[1:]), from_total=start))
    if has_bands(exam):
        levels.sort(key=lambda level: level.from_total or 0)
        if len(levels) < 2 or (levels[0].from_total or 0) > lowest:
            raise InputError(fault("edit.no_lowest_band", lowest=lowest))
    elif len(levels) != len(levels_of(exam)):
        raise InputError(fault("edit.level_count", count=len(levels_of(exam))))
    return levels


@routes.on("text", "levels")
def set_levels(turn: Turn, text: str, test_id: str) -> None:
    listing, exam = _own_exam(turn, test_id)
    _propose(turn, listing, levels=parse_levels(text, exam))


def _propose(turn: Turn, listing: Listing, **changes: object) -> None:
    propose(turn, listing, revised(turn, listing, **changes), turn.person)
    turn.show(turn.say("edit.working"))


@routes.on("tap", "length")
def ask_length(turn: Turn, test_id: str) -> None:
    listing, exam = _own_exam(turn, test_id)
    now = length_and_error(turn, turn.voice, load_form(turn, listing.version).version)
    turn.expect("length", test_id)
    turn.show(
        paragraphs(now, turn.say("edit.ask_length")),
        [
            turn.button("edit.full", "set-length", test_id, "full"),
            turn.button("edit.certain", "set-length", test_id, "certain") if has_bands(exam) else None,
            turn.button("edit.short", "set-length", test_id, "short"),
            turn.button("edit.missed_case", "missed-case", test_id) if exam.health else None,
            back(turn, "edit", test_id),
        ],
    )


def _propose_length(turn: Turn, test_id: str, changes: dict[str, object]) -> None:
    listing, exam = _own_exam(turn, test_id)
    _propose(turn, listing, length=exam.length.model_copy(update=changes))


@routes.on("tap", "set-length")
def choose_length(turn: Turn, test_id: str, stop: str) -> None:
    if stop not in ("full", "certain", "short"):
        raise Stale
    _propose_length(turn, test_id, _NO_LENGTH | {"stop": stop})


@routes.on("text", "length")
def type_length(turn: Turn, text: str, test_id: str) -> None:
    if count := typed_count(turn, text, len(_own_exam(turn, test_id)[1].items)):
        _propose_length(turn, test_id, _NO_LENGTH | {"mean_questions": count})


@routes.on("tap", "missed-case")
def ask_missed_case(turn: Turn, test_id: str) -> None:
    _own_exam(turn, test_id)
    turn.expect("missed-case", test_id)
    turn.show(turn.say("edit.ask_missed_case"), [back(turn, "length", test_id)])


@routes.on("text", "missed-case")
def set_missed_case(turn: Turn, text: str, test_id: str) -> None:
    if times := typed_count(turn, text, 100):
        _propose_length(turn, test_id, {"missed_case": times, "false_pass": None, "losses": None})

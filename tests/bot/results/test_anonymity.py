import re
from collections import Counter
from io import BytesIO
from itertools import combinations
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.conversation.erasure import erase
from bot.conversation.publishing import adopt, store_version
from bot.records.attempts import Attempt
from bot.records.base import person_index
from bot.records.listings import Listing, Version
from bot.reports.disclosure import merge_small
from config.exam import Health, Prompt
from tests.support.chat import DAY
from tests.support.cohorts import TEST, person_id, plant_attempt, plant_member, plant_students, plant_test
from tests.support.exports import csv_rows, page_text, workbook
from tests.support.people import bands, questionnaire, quiz, with_item

CHECK = questionnaire(3, health=Health(), levels=bands(3, 6))
LOW, MIDDLE, HIGH = [0, 0, 0], [1, 1, 1], [3, 3, 3]


def own_answers(student):
    """Different for everybody, so that a row can be traced."""
    return [student // 3**place % 3 for place in range(4)]


async def add(chat, rows, first, **fields):
    def plant(ledger):
        version = ledger.need(Version, ledger.need(Listing, TEST).version)
        plant_students(ledger, version, rows, first, **fields)

    await chat.transact(plant)


async def arrive(chat, students):
    await add(chat, [own_answers(n) for n in students], students[0], anonymous=True)


async def rows_shown(teacher):
    await teacher.tap_data(f"export:{TEST}:csv")
    rows = csv_rows(teacher.news[0].file) if teacher.last.file else []
    return Counter(tuple(row.values()) for row in rows)


async def forget(chat, student):
    index = person_index(person_id(student))
    keys = await chat.store.keys(index)
    await chat.transact(lambda ledger: erase(ledger, keys))


@pytest.fixture
async def survey(chat, teacher):
    await chat.transact(lambda ledger: plant_test(ledger, teacher.id, quiz(4), roster=50, anonymous=True))


async def test_nothing_is_shown_under_ten_people_however_often_they_answer(chat, teacher, survey):
    await arrive(chat, range(1, 10))
    await add(chat, [[0] * 4] * 9, 1, anonymous=True, number=2)
    for data in ("export:{}:xlsx", "export:{}:csv", "report:{}", "chart:{}"):
        await teacher.tap_data(data.format(TEST))
        assert teacher.sees("groups of 10 or more").file is None
    for data in ("results:{}", "who:{}:0:0", "who:{}:2:0", "remind:{}", "improve:{}:"):
        await teacher.tap_data(data.format(TEST))
        assert teacher.news
        assert not re.search(r"Student|Account|\b(9|18|41)\b", teacher.heard), teacher.heard


async def test_no_file_holds_a_name_an_id_a_time_or_the_order(chat, teacher):
    def plant(ledger):
        exam = quiz(4, prompts=(Prompt(id="p1", text="Why?"),))
        version = plant_test(ledger, teacher.id, exam, roster=12, anonymous=True)
        attempts = []
        for student in range(1, 13):
            plant_member(ledger, student)
            essays = [{"text": f"Essay {chr(123 - student)}", "anonymous": True}]
            attempts.append(
                plant_attempt(ledger, version, student, own_answers(student), essays=essays, anonymous=True)
            )
        return attempts

    attempts = await chat.transact(plant)
    for data in ("export:{}:csv", "report:{}", "export:{}:xlsx"):
        await teacher.tap_data(data.format(TEST))
    *texts, book = [shown.file for shown in teacher.messages]
    archive = ZipFile(BytesIO(book))
    texts += [archive.read(name) for name in archive.namelist() if name.startswith("xl/worksheets/")]
    everything = b"".join(texts).decode()
    assert not re.search(r"Student \d|Account|81000000|\d\d:\d\d|Attempt|Version|Order", everything)
    assert not any(attempt.id in everything for attempt in attempts)

    sheets = workbook(book)
    totals = [row["Total"] for row in sheets["Responses"]]
    assert len(totals) == 12
    assert totals == sorted(totals)
    assert [row["Essay"][-1] for row in sheets["Essays"]] == list("opqrstuvwxyz")
    assert "Essay" not in str(sheets["Responses"])


async def test_no_two_exports_differ_by_fewer_than_ten_people(chat, teacher, survey):
    exports = []
    for students in (range(1, 26), [26], range(27, 35), [35]):
        await arrive(chat, students)
        exports.append(await rows_shown(teacher))
    for student in (3, 30):
        await forget(chat, student)
        exports.append(await rows_shown(teacher))
    teacher.sees("were erased or taken back")
    await arrive(chat, range(36, 46))
    exports.append(await rows_shown(teacher))

    sizes = [rows.total() for rows in exports]
    assert sizes[:4] == [25, 25, 25, 35]
    assert sizes[4] in (22, 23)
    assert sizes[5:] == [sizes[4] - 10, sizes[4]]
    for one, other in combinations(exports, 2):
        assert not 0 < (one - other).total() < 10
        assert not 0 < (other - one).total() < 10


async def test_the_only_person_to_take_a_new_version_is_not_shown(chat, teacher, survey):
    await arrive(chat, range(1, 11))

    def reword(ledger):
        version = store_version(ledger, TEST, with_item(quiz(4), 0, text="Only for you?"), {})
        adopt(ledger, ledger.need(Listing, TEST), version)

    await chat.transact(reword)
    await arrive(chat, [11])
    assert (await rows_shown(teacher)).total() == 10


async def test_one_anonymous_attempt_hides_the_names_and_is_not_pooled_with_named_ones(chat, teacher):
    await chat.transact(lambda ledger: plant_test(ledger, teacher.id, quiz(4), roster=12))
    await add(chat, [own_answers(n) for n in range(1, 11)], 1)
    await arrive(chat, [11])
    await teacher.tap_data(f"results:{TEST}")
    teacher.sees("At least 10", "anonymous")
    assert (await rows_shown(teacher)).total() == 10


async def test_a_newcomers_short_form_does_not_stand_out_among_repeats(chat, teacher):
    await chat.transact(lambda ledger: plant_test(ledger, teacher.id, CHECK, anonymous=True, repeat_days=30))
    await add(chat, [LOW] * 10, 1, anonymous=True, at=chat.now - 30 * DAY)
    await add(chat, [MIDDLE] * 10, 1, anonymous=True, number=2, full_form=True)
    await add(chat, [[3, 3, -1]], 11, anonymous=True)
    await teacher.tap_data(f"export:{TEST}:xlsx")
    sheets = workbook(teacher.last.file)
    assert Counter(row["Total"] for row in sheets["Responses"]) == {0: 10, 3: 10}
    assert [(row["Month"], row["People"]) for row in sheets["By month"]] == [("2026-12", 10), ("2027-01", 10)]


async def test_going_on_to_the_full_form_changes_nothing_shown_and_taking_back_withdraws(chat, teacher):
    def plant(ledger):
        version = plant_test(ledger, teacher.id, CHECK, anonymous=True)
        plant_students(ledger, version, [LOW] * 9, anonymous=True)
        plant_member(ledger, 10)
        return plant_attempt(ledger, version, 10, [3, 3], anonymous=True).id

    attempt_id = await chat.transact(plant)
    before = await rows_shown(teacher)
    person = chat.person(person_id=person_id(10))
    await person.tap_data(f"full:{attempt_id}:0")
    assert await rows_shown(teacher) == before
    await person.tap("Often")
    assert len((await chat.transact(lambda ledger: ledger.need(Attempt, attempt_id))).answers) == 3
    assert await rows_shown(teacher) == before
    assert before.total() == 10

    await person.tap("Take back", "Take back")
    assert not await rows_shown(teacher)


async def health_report(chat, teacher):
    await teacher.tap_data(f"report:{TEST}")
    text = page_text(teacher.last.file)
    assert not re.search("Student|Account", text)
    assert min(map(int, re.findall(r"(\d+) \(\d+%\)", text)), default=10) >= 10
    return text


async def test_a_named_health_report_merges_small_groups_month_by_month(chat, teacher):
    await chat.transact(lambda ledger: plant_test(ledger, teacher.id, CHECK, roster=40))
    await add(chat, [LOW] * 20 + [MIDDLE] * 11 + [HIGH] * 2 + [[0, None, 0]], 1, at=chat.now - 60 * DAY)
    await add(chat, [LOW] * 11 + [HIGH], 1, number=2, at=chat.now - 30 * DAY)
    await add(chat, [HIGH] * 4, 1, number=3)
    text = await health_report(chat, teacher)
    assert "2026-11 21 (62%) 13 (38%) 34 2026-12 Too few to split 12 Neighbouring" in text
    assert "Feeling 2 Never, or no answer 32 (70%) Sometimes to Always 14 (30%)" in text

    await add(chat, [HIGH], 5, number=3)
    assert await health_report(chat, teacher) == text
    await teacher.tap_data(f"chart:{TEST}")
    assert teacher.last.file.startswith(b"\x89PNG")


async def test_one_persons_many_checks_are_not_a_group(chat, teacher):
    await chat.transact(lambda ledger: plant_test(ledger, teacher.id, CHECK))
    for month in range(1, 12):
        await add(chat, [LOW] * 10 + [HIGH], 1, number=month, at=chat.now - (12 - month) * 31 * DAY)
    assert "Always" not in await health_report(chat, teacher)


async def test_months_that_are_each_too_small_are_shown_together(chat, teacher):
    await chat.transact(lambda ledger: plant_test(ledger, teacher.id, CHECK))
    await add(chat, [LOW] * 6, 1, at=chat.now - 30 * DAY)
    await add(chat, [LOW] * 5, 7)
    assert "2026-12 – 2027-01 Too few to split 11" in await health_report(chat, teacher)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.integers(0, 25), min_size=1, max_size=7))
def test_merged_spans_cover_every_cell_and_none_is_small(sizes):
    spans = merge_small([[f"{cell}:{n}" for n in range(size)] for cell, size in enumerate(sizes)])
    assert [cell for span in spans for cell in range(span.first, span.last + 1)] == list(range(len(sizes)))
    assert [span.count for span in spans] == [sum(sizes[span.first : span.last + 1]) for span in spans]
    assert len(spans) == 1 or min(span.count for span in spans) >= 10
    assert min(sizes) < 10 or len(spans) == len(sizes)

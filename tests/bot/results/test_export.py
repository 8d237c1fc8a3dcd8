import pytest

from bot.conversation.effects import Purge
from bot.conversation.publishing import adopt, store_version
from bot.records.essays import Essay
from bot.records.listings import Listing, wording
from bot.records.people import Session
from bot.records.scorers import Scorer
from config.exam import Health, Prompt
from config.readers import read_exam
from tests.support.cohorts import TEST, person_id, plant_attempt, plant_member, plant_students, plant_test
from tests.support.exports import csv_rows, page_text, workbook
from tests.support.people import bands, questionnaire, quiz, with_item

HOSTILE = '=HYPERLINK("x")<script>alert(1)</script>'
TABLE = b"item,good,poor\ne1,0.9,0.1\ne2,0.5,0.1\n"


async def exported(teacher):
    await teacher.tap_data(f"export:{TEST}:xlsx")
    return workbook(teacher.last.file)


def column(rows, *headings):
    return [tuple(row[heading] for heading in headings) for row in rows]


@pytest.fixture
async def lesson(chat, teacher):
    exam = with_item(quiz(2, prompts=(Prompt(id="essay", text=HOSTILE),)), 1, text=HOSTILE)

    def plant(ledger):
        version = plant_test(ledger, teacher.id, exam, 4, HOSTILE, "学生 髙{}", time_zone="Asia/Tokyo")
        for number, label in ((1, "1"), (2, "2"), (5, "学生高2"), (6, HOSTILE)):
            plant_member(ledger, number, label)
        plant_attempt(ledger, version, 1, [1, 1], essays=[{"text": "初回", "score": 1}])
        plant_attempt(
            ledger,
            version,
            1,
            [0, 2],
            number=2,
            at=ledger.now,
            essays=[{"text": "①～", "score": 2, "grade": 4}],
        )
        plant_attempt(ledger, version, 2, [0], finished=None, asking="q2")
        plant_attempt(
            ledger, version, 6, [0, 0], essays=[{"text": HOSTILE, "score": 5, "flags": ("off_topic",)}]
        )
        ledger.put(
            Essay(
                id="e",
                test=TEST,
                prompt="essay",
                scorer=Scorer.id_for(TEST, exam.prompts[0]),
                text="On paper",
                label="0004",
                submitted=1,
                grade=3,
            )
        )

    await chat.transact(plant)


async def test_every_student_has_a_row_with_the_attempt_that_counts(teacher, lesson):
    sheets = await exported(teacher)
    assert teacher.last.file_name == "Quiz-results.xlsx"
    teacher.sees("the latest finished one counts")
    assert column(
        sheets["Students"], "Number", "Name", "Status", "Notes", "Attempt", "Level", "Total", "q1", "q2"
    ) == [
        ("0001", "学生 髙1", "finished", "", 2, "Intermediate", 1, 1, 0),
        ("0002", "学生 髙2", "stuck", "duplicate", 1, "", "", 1, ""),
        ("0002", "学生 髙2", "never began", "duplicate", "", "", "", "", ""),
        ("0003", "学生 髙3", "not joined", "", "", "", "", "", ""),
        ("0004", "学生 髙4", "not joined", "", "", "", "", "", ""),
        ("", HOSTILE, "finished", "not on the roster", 1, "Advanced", 2, 1, 1),
    ]
    assert sheets["Students"][0]["Started"] == "2027-01-15 17:00:00"
    stuck = sheets["Students"][1]
    assert stuck["P(Beginning)"] == 0
    assert 0 < stuck["P(Advanced)"] == pytest.approx(1 - stuck["P(Intermediate)"])
    assert column(sheets["Attempts"][:2], "Attempt", "Counts", "Total") == [(1, "", 0), (2, "yes", 1)]
    assert column(sheets["Answers"][:2], "q1", "q2", "Order asked") == [
        ("green", "green", "q1 q2"),
        ("red", "blue", "q1 q2"),
    ]


async def test_grades_and_scores_are_kept_apart(teacher, lesson):
    sheets = await exported(teacher)
    marks = column(sheets["Students"], "essay mark", "essay grade", "essay score")
    assert (marks[0], marks[-1]) == ((4, 4, 2), ("", "", 5))
    assert column(sheets["Essays"], "Essay", "Grade (by a person)", "Score (automatic)", "Needs a grade") == [
        ("初回", "", 1, ""),
        ("①～", 4, 2, ""),
        (HOSTILE, "", 5, "yes"),
        ("On paper", 3, "", ""),
    ]


async def test_the_csv_holds_everything_and_excel_reads_it_as_text(teacher, lesson):
    await teacher.say("/language ja")
    await teacher.tap_data(f"export:{TEST}:csv")
    files = {shown.file_name: shown.file for shown in teacher.news}
    assert list(files) == ["Quiz-結果.csv", "Quiz-結果-attempts.csv", "Quiz-結果-essays.csv"]
    assert all(content.startswith(b"\xef\xbb\xbf") for content in files.values())
    first, *_, last = csv_rows(files["Quiz-結果.csv"])
    assert column([first], "番号", "氏名", "q2", "q2 解答", "essay 本文") == [
        ("\t0001", "学生 髙1", "0", "blue", "①～")
    ]
    assert last["氏名"] == last["essay 本文"] == "'" + HOSTILE


async def test_the_report_keeps_text_as_text(teacher, lesson):
    await teacher.tap_data(f"report:{TEST}")
    page = teacher.last.file
    assert b"<script" not in page
    text = page_text(page)
    assert text.count(HOSTILE) == 4
    assert "Graded 2 Scored 0 Waiting 1 Mean 3.5" in text
    assert "0003 学生 髙3 not joined" in text


async def test_versions_share_a_column_only_where_the_wording_is_the_same(chat, teacher):
    def plant(ledger):
        old = plant_test(ledger, teacher.id, quiz(3))
        plant_students(ledger, old, [[1, 0, 0]])
        reworded = with_item(quiz(3, levels=bands(2)), 1, text="Reworded?")
        new = store_version(ledger, TEST, reworded.model_copy(update={"items": reworded.items[::-1]}), {})
        listing = ledger.need(Listing, TEST)
        listing.keys = {wording(old.exam.items[0]): ("green",)}
        adopt(ledger, listing, new)
        plant_students(ledger, new, [[1, 0, 0]], first=2)

    await chat.transact(plant)
    sheets = await exported(teacher)
    teacher.sees("1 attempt took an earlier version")
    assert column(
        sheets["Students"], "Version", "Level", "q1", "q2", "q2 (v1)", "q3", "P(Advanced)", "P(from 0)"
    ) == [
        (1, "Advanced", 1, "", 1, 1, 1, ""),
        (2, "from 0", 0, 1, "", 0, "", 1),
    ]
    assert ("q1", "green") in column(sheets["Questions"], "Item", "Key")


async def test_a_declined_question_is_never_zero(chat, teacher):
    def plant(ledger):
        version = plant_test(ledger, teacher.id, questionnaire(3, health=Health(), levels=bands(5)))
        plant_students(ledger, version, [[3, None, 0], [None, None, None], [3, 3, -1], [1, 0, 0]])

    await chat.transact(plant)
    sheets = await exported(teacher)
    assert column(sheets["People"], "Total", "Total at least", "Total at most", "Declined", "q2") == [
        ("", 3, 6, 1, ""),
        ("", "", "", 3, ""),
        ("", 6, 9, 0, 3),
        (1, 1, 1, 0, 0),
    ]
    assert sheets["People"][1]["Level"] == ""
    assert column(sheets["Answers"][::2], "q2", "q3") == [("(declined)", "Never"), ("Always", "")]


async def test_an_oral_examination_served_from_a_file_is_exported_by_telegram_name(chat, teacher):
    await chat.serve("paper", read_exam(TABLE, "paper.csv").exam)
    student = chat.person("Student 1")
    await student.say("/start paper")
    await student.tap("Right")
    await teacher.tap_data("export:paper:xlsx")
    sheets = workbook(teacher.last.file)
    assert column(sheets["Students"], "Name", "Level", "Confidence") == [
        ("Student 1", "good", pytest.approx(0.9))
    ]
    assert column(sheets["Answers"], "e1", "e2") == [("Right", "")]


async def test_a_test_that_nobody_has_taken_still_exports_its_roster(chat, teacher):
    await chat.transact(lambda ledger: plant_test(ledger, teacher.id, quiz(2), roster=2))
    assert column((await exported(teacher))["Students"], "Status") == [("not joined",)] * 2
    await teacher.tap_data(f"report:{TEST}")
    assert "2 not joined" in page_text(teacher.last.file)
    await teacher.tap_data(f"chart:{TEST}")
    teacher.sees("Nobody has a level yet")


async def test_a_large_export_moves_to_the_long_lane(chat, teacher):
    await chat.transact(
        lambda ledger: plant_students(ledger, plant_test(ledger, teacher.id, quiz(1)), [[0]] * 401)
    )
    chat.jobs_paused = True
    await teacher.tap_data(f"export:{TEST}:csv")
    await chat.worker.run_one()
    assert await chat.store.count("lane:long") == 1
    chat.jobs_paused = False
    await chat.settle()
    assert len(csv_rows(teacher.last.file)) == 401


async def test_somebody_who_has_asked_to_be_forgotten_is_left_out_at_once(chat, teacher, lesson):
    def begin_erasing(ledger):
        ledger.put(Session(id=person_id(1), erasing=True))

    await chat.transact(begin_erasing)
    assert "①～" not in str(await exported(teacher))


async def test_a_file_that_waits_to_be_sent_goes_when_somebody_in_it_is_forgotten(chat, teacher, lesson):
    chat.jobs_paused = True
    await teacher.tap_data(f"export:{TEST}:csv")
    await chat.worker.run_one()
    assert "blob:" in await chat.everything_stored()
    await chat.transact(lambda ledger: ledger.do(Purge(person=person_id(1))))
    assert not teacher.news
    assert "blob:" not in await chat.everything_stored()

from io import BytesIO

import pytest
from PIL import Image

from bot.records.listings import Listing
from bot.reports.cohort import BulkForm, mark
from bot.reports.personal_charts import trend_points
from config.exam import Health, Level
from tests.support.chat import DAY
from tests.support.cohorts import TEST, person_id, plant_attempt, plant_member, plant_students, plant_test
from tests.support.people import bands, questionnaire, quiz

CHECK = questionnaire(3, health=Health(), levels=bands(3, 6))

# A missing glyph, or labels that leave no room for the axes, is only a warning in matplotlib.
pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def size(shown):
    return Image.open(BytesIO(shown.file)).size


async def test_the_picture_gains_a_panel_for_retakes_and_is_not_kept(chat):
    await chat.serve("quiz", quiz(2))
    student = chat.person(language="ja")
    heights = []
    for _ in range(2):
        await student.say("/start quiz")
        await student.tap("A", "A", "グラフで見る")
        heights.append(size(student.last)[1])
    assert heights[1] > 1.5 * heights[0]
    assert "blob:" not in await chat.everything_stored()


async def test_long_and_odd_names_fit_in_a_chart(chat, teacher):
    levels = tuple(Level(name=f"$x^{n}$ " + "とても長い名前" * 8, from_total=n) for n in range(6))
    exam = quiz(6, levels=levels).model_copy(update={"title": "An endless title " * 20})
    await chat.transact(
        lambda ledger: plant_students(ledger, plant_test(ledger, teacher.id, exam), [[0] * 6])
    )
    await teacher.tap_data(f"chart:{TEST}")
    assert size(teacher.last)[0] == 960


async def test_a_trend_has_ranges_for_unknowns_and_no_point_for_what_is_withheld(chat, teacher):
    def points(ledger):
        version = plant_test(ledger, teacher.id, CHECK)
        checks = [([1, 1, 0], False), ([3, 3, -1], False), ([1, None, 0], False), ([0, 0, 1], True)]
        checks += [([3, 3, 1], True), ([None] * 3, False)]
        attempts = [
            plant_attempt(ledger, version, 1, choices, number=number, worrying=worrying)
            for number, (choices, worrying) in enumerate(checks, 1)
        ]
        listing = ledger.need(Listing, TEST)
        return trend_points(listing, [mark(BulkForm(version), listing, attempt) for attempt in attempts])

    assert [totals for _, totals in await chat.transact(points)] == [(2, 2), (6, 9), (1, 4), None, (7, 7)]


async def test_a_repeated_check_ends_with_its_trend(chat, teacher):
    def plant(ledger):
        version = plant_test(ledger, teacher.id, CHECK, repeat_days=30, attempts_allowed=None)
        plant_member(ledger, 1)
        plant_attempt(ledger, version, 1, [3, 3, -1], at=ledger.now - 60 * DAY)
        plant_attempt(ledger, version, 1, [0, 0, 1], number=2, at=ledger.now - 30 * DAY, worrying=True)

    await chat.transact(plant)
    person = chat.person(person_id=person_id(1))
    await person.say(f"/start t_{TEST}")
    await person.tap("I agree", "Never", "Often", "Never")
    assert person.last.file.startswith(b"\x89PNG")
    assert "not a diagnosis" in person.last.text

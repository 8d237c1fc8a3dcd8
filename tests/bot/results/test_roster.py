import pytest

from bot.conversation.results.roster import match_labels
from bot.records.people import RosterEntry
from tests.support.cohorts import CLASS, plant_test
from tests.support.people import quiz

ROSTER = [
    RosterEntry(number="0012", name="学生 髙一"),
    RosterEntry(number="B-007", name="Étudiant, Two"),
    RosterEntry(number="31", name="Same Name"),
    RosterEntry(number="32", name="Same Name"),
    RosterEntry(number="40", name="Student 12"),
    RosterEntry(name="ガクセイ ゴ"),
]


@pytest.mark.parametrize(
    ("label", "entries"),
    [
        *[
            (label, (0,))
            for label in ("12", "００１２", "学生高一", "髙一　学生", "12学生髙一", "学生 髙一 (012)", "12番")
        ],
        *[(label, (1,)) for label in ("b007", "B-7", "two etudiant", "ÉTUDIANT TWO", "b007 Two")],
        ("0012 Gakusei", (0,)),
        ("No. 12 学生", (0,)),
        ("same name", (2, 3)),
        ("Name Same 32", (3,)),
        ("student 12", (4,)),
        ("40 Student 12", (4,)),
        ("ごがくせい", (5,)),
        ("ｶﾞｸｾｲ ｺﾞ", (5,)),
        ("31 Two Étudiant", (1, 2)),
        *[(label, ()) for label in ("120", "7", "12年 Two", "Class 31", "Two", "カクセイ コ", "?!", "0")],
    ],
)
def test_a_label_finds_its_entry_however_it_is_typed(label, entries):
    assert match_labels([label], ROSTER)[0].entries == entries


def duplicates(labels, roster=()):
    return [match.duplicates for match in match_labels(labels, roster)]


def test_a_number_and_a_name_are_duplicates_when_the_roster_joins_them():
    assert duplicates(["12", "学生高一", "31"], ROSTER) == [(1,), (0,), ()]
    assert duplicates(["12", "学生高一"]) == [(), ()]


def test_without_a_roster_only_the_same_label_is_a_duplicate():
    assert duplicates(["007", "7", "One Student", "STUDENT ONE"]) == [(1,), (0,), (3,), (2,)]
    assert duplicates(["Student 1", "Student 2", "1 2", "2 1", "☺", "☹"]) == [()] * 6


async def join(chat, label):
    student = chat.person(f"Account {len(chat.people)}")
    await student.say(f"/start c_{CLASS}")
    await student.say(label)
    return student


async def test_a_duplicate_is_told_to_both_and_a_stranger_only_to_themselves(chat, teacher):
    await chat.transact(lambda ledger: plant_test(ledger, teacher.id, quiz(2), roster=3))
    first = await join(chat, "1")
    stranger = await join(chat, "<b>99")
    stranger.sees("<b>99 is not on the roster")
    assert len(first.news) == 1
    assert not teacher.messages

    second = await join(chat, "Student 1")
    second.sees("Somebody else", "Student 1")
    teacher.sees("2 people gave the same", "Account 1, Account 3")
    (await join(chat, "2 Student 3")).sees("more than one person")

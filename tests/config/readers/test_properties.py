"""Whatever is sent, a reader gives a sound test or a message, and loses no row."""

import csv
from io import StringIO

from hypothesis import given, settings
from hypothesis import strategies as st

from config.errors import InputError
from config.readers import exam_faults, write_toml
from config.readers.roster import read_roster
from config.readers.templates import template
from tests.support.files import read, told

seeded = settings(derandomize=True, max_examples=120, deadline=None, database=None)

SAMPLES = {
    "a.csv": "Title,T\nID,Question,A,B,Answer,Type,Tolerance\n"
    "1,a,x,y,B,,\n2,b,,,1.5,number,0.1\n3,c,,,,essay,\n",
    "b.csv": "Question,Safety\na,yes\nChoice,Points\nNo,0\nYes,1\nBand,From,Advice\nLow,0,x\nHigh,1,y\n",
    "c.csv": "item,good,poor\ne1,0.9,0.5\nprior,0.5,0.5\n",
    "d.csv": "item,a,b,c\ne1,1.2,-0.5,0.2\ne2,1,2,0\n",
    "a.gift": "::t::[html]<p>a</p>{=x#f ~%50%y ####g}\n\nb{#1..2}\n\n// [id:1]\nc{T}\n\nd{}\n",
    "a.txt": "T\n\n1. a\nA) x\nB) y\n2. b\nAnswer: 1 ± 2\nEssay: c\n"
    "Length: 1-9 words\nAnswers:\n1. B\n2. A\n",
    "a.toml": 'levels = ["a", "b"]\n[scale]\nchoices = ["n", "y"]\npoints = [0, 1]\n[[items]]\ntext = "a"\n'
    'safety = 1\nja.text = "あ"\n[[items]]\ntext = "b"\ncorrect = [1]\n[[prompts]]\ntext = "c"\n',
}
PIECES = [
    *',;\t\n"{}[]=~#%\\*:.-±| 01９AbＢア①²İß',
    "\n\n",
    "Answer",
    "1e999",
    "nan",
    "true",
    "Question",
    "A) ",
    '""',
]
edits = st.lists(
    st.tuples(st.integers(0, 200), st.integers(0, 6), st.sampled_from(["", *PIECES])), max_size=4
)
words = st.text("abcxyz éあ髙,;\"'<&=", min_size=1, max_size=8).map(lambda text: f"w{text}w")


def edited(text, changes):
    for at, length, piece in changes:
        at %= len(text) + 1
        text = text[:at] + piece + text[at + length :]
    return text


def check(content, name):
    try:
        reading = read(content, name)
    except InputError as error:
        assert told(error.faults)
        return
    told(reading.skipped + reading.notes)
    assert exam_faults(reading.exam) == []
    assert read(write_toml(reading.exam), "a.toml").exam == reading.exam


@settings(seeded, max_examples=500)
@given(st.sampled_from(sorted(SAMPLES)), edits, st.booleans())
def test_mistyped_files(name, changes, pasted):
    check(edited(SAMPLES[name], changes), "" if pasted else name)


WORKBOOK = template("questionnaire", "en")


@seeded
@given(st.integers(0, len(WORKBOOK)), st.binary(max_size=4))
def test_damaged_workbooks(at, noise):
    check(WORKBOOK[:at] + noise + WORKBOOK[at + len(noise) :], "a.xlsx")


@seeded
@given(st.lists(st.sampled_from([*PIECES, "name", "id"]), max_size=12))
def test_mistyped_rosters(pieces):
    try:
        assert all(any(student) for student in read_roster("".join(pieces).encode()).students)
    except InputError as error:
        assert told(error.faults)


@seeded
@given(
    st.lists(st.tuples(words, st.lists(words, min_size=3, max_size=3), st.integers(0, 3)), max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["ABCD", "abcd", "1234", "１２３４"]),
)
def test_each_row_is_read_rightly_or_listed(questions, delimiter, encoding, labels):
    questions = [("first", ["x", "y", "z"], 0), *questions]
    text = StringIO()
    rows = [[question, *choices, labels[key]] for question, choices, key in questions]
    csv.writer(text, delimiter=delimiter).writerows([["Question", "A", "B", "C", "Answer"], *rows])
    reading = read(text.getvalue().encode(encoding), "a.csv")
    sound = {row: one for row, one in enumerate(questions, 2) if len(set(one[1])) == 3 and one[2] < 3}
    assert [(item.text, item.correct) for item in reading.exam.items] == [
        (question, (choices[key],)) for question, choices, key in sound.values()
    ]
    assert {found.row for found in reading.skipped} == set(range(2, len(rows) + 2)) - sound.keys()

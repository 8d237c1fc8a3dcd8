"""Scores that go to the student at once."""

import asyncio

import pytest

from bot.conversation.grading.scorers import score_job
from bot.jobs.essays.models import STALLED_RETRY_SECONDS
from bot.records.essays import Essay
from bot.records.scorers import Scorer
from config.catalogue import section
from config.exam import Exam, Prompt, Sample
from scoring.review import Reason
from tests.support.answering import answer
from tests.support.assignments import PROMPT, answers
from tests.support.classroom import stored
from tests.support.samples import CHECK, QUIZ

SAMPLES = tuple(Sample(text=text, grade=grade) for text, grade in answers(25).items())
PROMPTS = (Prompt(id="plants", text=PROMPT, samples=SAMPLES, model_written=True),)
EXAM = Exam(title="Plants", prompts=PROMPTS)
GOOD = (
    "Take an oak plant. It needs sunlight. It needs water. It uses carbon dioxide. The soil gives minerals."
)


async def hand_in(chat, text, language="en"):
    student = chat.person(language=language)
    await student.say("/start plants")
    await student.say(text)
    await student.tap("Submit" if language == "en" else "提出する")
    return student


async def test_the_first_run_trains_once_and_scores_what_came_meanwhile(chat, teacher):
    chat.jobs_paused = True
    await chat.serve("plants", EXAM)
    student = await hand_in(chat, GOOD)
    student.sees("may take a while")
    chat.jobs_paused = False
    await chat.settle()
    student.sees("5 out of 5 (automatic score)", "machine's estimate", "a language model wrote")

    trained = await stored(chat.store, Scorer)
    await chat.serve("plants", EXAM)
    assert await stored(chat.store, Scorer) == trained
    await teacher.tap_data("grading:plants")
    teacher.sees("25 model-written samples", "unknown")


async def test_the_score_comes_beside_the_level(chat):
    await chat.serve("plants", QUIZ.model_copy(update={"prompts": PROMPTS}))
    student = chat.person()
    await student.say("/start plants")
    for _ in QUIZ.items:
        await answer(student, QUIZ, True)
    await student.say(GOOD)
    await student.tap("Submit")
    assert student.sees("5 out of 5").text.splitlines()[2] == "Advanced (4 of 4)"


async def test_a_flagged_essay_never_looks_like_a_high_score(chat):
    await chat.serve("plants", EXAM)
    for text in (" ".join([GOOD] * 4), "sunlight water carbon dioxide minerals soil " * 3, PROMPT, "?!"):
        student = await hand_in(chat, text)
        student.sees("no score", "because")
        await student.say("/history")
        assert "out of 5" not in str(student)
    (await hand_in(chat, "植物には光と水と空気と土の養分が必要だと思います。", "ja")).sees(
        "点数を付けられません"
    )


@pytest.mark.parametrize("language", ["en", "ja"])
def test_every_reason_has_words(language):
    assert {f"flag_{reason}" for reason in Reason} <= section(language, "grading").keys()


async def test_a_crowd_is_scored_once_each_however_often_the_jobs_run(chat):
    await chat.serve("plants", EXAM)
    chat.jobs_paused = True
    students = [await hand_in(chat, text) for text in answers(36, seed=1)]
    [scorer] = await stored(chat.store, Scorer)
    await chat.transact(lambda ledger: ledger.do(score_job(scorer.id)))
    await asyncio.gather(*(chat.worker.run_one() for _ in range(4)))
    assert all(essay.stage != "unscored" for essay in await stored(chat.store, Essay))
    chat.jobs_paused = False
    await chat.wait(1)
    for student in students:
        assert sum(shown.text.startswith("Plants\n\nEssay:") for shown in student.messages) == 1


async def test_a_trial_run_is_scored_but_kept_from_the_pile(chat, assignment, teacher):
    async def trial():
        await teacher.tap_data(f"test:{assignment.id}")
        await teacher.tap("Trial run")
        await teacher.say(GOOD)
        await teacher.tap("Submit")

    await trial()
    teacher.sees("this trial essay gets no score")
    await assignment.teach()
    await teacher.tap("Score essays as they arrive")
    await trial()
    teacher.sees("5 out of 5", buttons=[])
    await assignment.open_prompt()
    teacher.sees("25 essays: 25 graded")


async def test_without_an_encoder_everyone_is_told_and_nothing_is_lost(chat, teacher, tmp_path):
    await teacher.say("/start")
    chat.settings.mitate_encoder = str(tmp_path)
    await chat.serve("plants", EXAM)
    teacher.sees("did not load", "MITATE_ENCODER")
    student = await hand_in(chat, GOOD)
    student.sees("Scoring is not working just now")
    await teacher.tap_data("grading:plants")
    teacher.sees("1 essay", "you can go on grading")
    chat.settings.mitate_encoder = None
    await chat.wait(STALLED_RETRY_SECONDS)
    student.sees("5 out of 5")


async def test_what_is_written_in_a_health_check_is_not_scored(chat):
    await chat.serve("check", CHECK.model_copy(update={"prompts": PROMPTS}))
    student = chat.person()
    await student.say("/start check")
    await student.tap("agree")
    while "Never" in str(student.last):
        await student.tap("Never")
    await student.say(GOOD)
    await student.tap("Submit")
    assert student.sees("Submitted").text == "✓ Submitted."
    assert not await stored(chat.store, Scorer)

import pytest

from config.readers import load_exam, read_exam
from tests.support.answering import go_to_safety_question
from tests.support.chat import DAY, HOUR, MINUTE
from tests.support.samples import CHECK_TOML, SAFETY_QUESTION

HELP = "extension 42"


@pytest.fixture
def nurse(chat):
    return chat.person("Nurse")


@pytest.fixture
async def workplace(chat, teacher, nurse):
    screen = await chat.make_class(name="Workplace")
    await chat.add_test("check.toml", CHECK_TOML)
    await teacher.tap("Open")
    teacher.sees("acknowledged a trial alert")
    await teacher.tap("Contact for alerts", "Invite somebody else")
    await nurse.open(teacher.last)
    nurse.sees("Trial alert")
    await nurse.tap("I got it")
    await teacher.tap("Go to the test", "Open")
    teacher.sees("Open: ", "Alerts go to: Nurse")
    return screen


@pytest.fixture
async def worker(chat, workplace):
    person = await chat.student(workplace, "Employee 1")
    await person.tap("Staff wellbeing")
    return person


async def finish(person, choice="Never", safety="Never"):
    while "Question" in person.last.text:
        await person.tap(safety if SAFETY_QUESTION in person.last.text else choice)


def alerts(person):
    return [shown for shown in person.messages if shown.text.startswith("🔴")]


async def test_consent_comes_first_and_nothing_is_kept_without_it(chat, worker):
    worker.sees(
        "with your name",
        "Operator",
        "kept until",
        "alerts Nurse",
        "names you",
        "weekdays 9 to 5",
        "not end-to-end",
    )
    await worker.tap("Not now")
    assert "attempt:" not in await chat.everything_stored()


async def test_consent_to_terms_that_have_since_changed_is_asked_again(teacher, worker):
    await teacher.tap("Rules", "How long to keep", "90")
    await worker.tap("I agree")
    worker.sees("erased after 90 days", buttons=["I agree, begin", "Not now"])


async def test_it_stops_only_when_the_band_is_certain_and_always_asks_the_safety_item(worker):
    await worker.tap("I agree")
    worker.sees("Over the last two weeks:", buttons=["Never", "Sometimes", "Often", "Prefer not to say"])
    asked = []
    while "Question" in worker.last.text:
        asked.append(worker.last.text)
        await worker.tap("Never")
    assert len(asked) < 4
    assert any(SAFETY_QUESTION in text for text in asked)
    worker.sees("fall in the band: Low", "not a diagnosis")
    await worker.tap("Answer the remaining questions")
    await finish(worker)
    worker.sees("Total: 0 of 8")


async def test_a_worrying_answer_brings_help_and_an_alert_even_if_taken_back(chat, worker, nurse):
    await go_to_safety_question(worker)
    await worker.tap("Sometimes")
    worker.sees(HELP, "alerting the contact")
    nurse.sees("Alert: Staff wellbeing", "Employee 1", SAFETY_QUESTION, "Sometimes")
    await worker.tap("Take back last answer")
    await finish(worker)
    worker.sees("matters more than any total", HELP)
    await worker.say("/history")
    assert "Nothing to worry about" not in str(worker)
    assert "Low" not in str(worker)


async def test_an_alert_repeats_until_acknowledged(chat, worker, nurse):
    await go_to_safety_question(worker)
    await worker.tap("Often")
    await chat.wait(15 * MINUTE)
    assert len(alerts(nurse)) == 2
    await worker.tap_data(nurse.last.buttons["I will follow this up"])
    await chat.wait(15 * MINUTE)
    assert len(alerts(nurse)) == 3
    await nurse.tap("I will follow this up")
    await chat.wait(2 * DAY)
    nurse.sees("Acknowledged", "Employee 1", buttons=["Write to them"])
    assert len(nurse.news) == 1
    assert not alerts(chat.operator)


async def test_an_alert_that_cannot_be_delivered_goes_to_the_operator(chat, worker, nurse):
    nurse.blocked = True
    await go_to_safety_question(worker)
    await worker.tap("Often")
    chat.operator.sees("Employee 1", "as the operator")


async def test_an_alert_ignored_for_a_day_goes_to_the_operator(chat, worker):
    await go_to_safety_question(worker)
    await worker.tap("Often")
    await chat.wait(23 * HOUR)
    assert not alerts(chat.operator)
    await chat.wait(HOUR)
    assert alerts(chat.operator)


async def test_an_anonymous_alert_names_nobody_but_can_be_answered(chat, teacher, nurse, workplace):
    await teacher.tap("Rules", "Make it anonymous", "for good")
    worker = chat.person("Real Name")
    await worker.open(workplace)
    await worker.tap("Staff wellbeing")
    worker.sees("without names", "does not name you")
    await go_to_safety_question(worker)
    await worker.tap("Often")
    await nurse.tap("Write to them")
    await nurse.say("Please ring me <today>.")
    worker.sees("A message from Nurse", "Please ring me <today>.")
    everything = str(nurse) + str([shown.buttons for shown in nurse.messages])
    assert "Real Name" not in everything
    assert worker.id not in everything


async def test_a_declined_question_is_unknown_and_not_zero(worker):
    await worker.tap("I agree")
    await worker.tap("Sometimes")
    await finish(worker, "Prefer not to say")
    result = worker.sees("declined 2 questions", "How likely each band is")
    assert "Total" not in result.text
    assert "High 0.0%" not in result.text


async def test_declining_the_safety_item_brings_help_but_no_alert(worker, nurse):
    await go_to_safety_question(worker)
    await worker.tap("Prefer not to say")
    worker.sees("don't have to answer", HELP)
    assert not alerts(nurse)


async def test_free_text_brings_help_before_during_and_just_after(chat, worker):
    await worker.say("I am not coping")
    worker.sees(HELP)
    await worker.tap("I agree")
    await worker.say("I am not coping")
    worker.sees(HELP, "Question 1")
    await worker.sticker()
    worker.sees(HELP, "Question 1")
    await finish(worker)
    await worker.say("I am not coping")
    worker.sees(HELP)


async def test_repeats_are_discreet_full_and_stoppable(chat, teacher, worker):
    await worker.tap("I agree")
    await finish(worker)
    await teacher.tap("Rules", "Repeat", "30")
    await chat.wait(30 * DAY)
    assert str(worker.last) == "It is time for your regular check-in. [Begin] [Stop these reminders]"
    await worker.tap("Begin", "I agree")
    worker.sees("Question 1 of 4")
    await finish(worker)
    assert worker.last.file.startswith(b"\x89PNG")
    await worker.say("/stop")
    heard = len(worker.messages)
    await chat.wait(90 * DAY)
    assert len(worker.messages) == heard


async def test_a_shorter_check_shows_missed_cases_and_false_alarms_first(teacher, workplace):
    await teacher.tap("Edit", "Length", "Short")
    teacher.sees("not yet published", "missed cases", "false alarms")


async def test_when_the_contact_leaves_the_check_closes_and_alerts_go_to_the_operator(
    chat, workplace, worker, nurse
):
    await go_to_safety_question(worker)
    await nurse.say("/forget")
    await nurse.tap("Erase everything")
    chat.operator.sees("has left")
    await worker.tap("Often")
    assert alerts(chat.operator)
    newcomer = await chat.student(workplace, "Employee 2")
    newcomer.sees("Nothing is open")


@pytest.mark.parametrize("language", ["en", "ja"])
async def test_the_demonstration_alerts_nobody_and_always_asks_its_ninth_question(chat, language):
    chat.jobs_paused = True
    await chat.serve("mood-check")
    exam = load_exam("mood-check").exam.in_language(language)
    person = chat.person(language=language)
    await person.say("/start mood-check")
    person.sees("alerts nobody" if language == "en" else "誰かに通知されることはありません")
    await person.tap(next(iter(person.last.buttons)))
    asked = []
    while item := next((item for item in exam.items if item.text in person.last.text), None):
        asked.append(item.id)
        await person.tap(item.choices[0])
    assert "q9" in asked[1:]
    assert len(asked) < 9
    assert "%" in person.last.text


async def test_a_worrying_answer_tapped_after_cancel_still_alerts(worker, nurse):
    await go_to_safety_question(worker)
    await worker.say("/cancel")
    await worker.tap("Often")
    worker.sees(HELP)
    assert alerts(nurse)


async def test_an_old_check_is_taken_afresh_and_not_added_to(chat, worker):
    await worker.tap("I agree")
    await finish(worker)
    await chat.wait(8 * DAY)
    await worker.tap("Answer the remaining questions")
    worker.sees("too old", buttons=["Take it again"])


async def test_a_worse_answer_after_an_acknowledged_alert_alerts_again(worker, nurse):
    await go_to_safety_question(worker)
    await worker.tap("Sometimes")
    await nurse.tap("I will follow this up")
    await worker.tap("Take back last answer", "Often")
    assert "Often" in alerts(nurse)[-1].text


async def test_a_deadline_does_not_cut_a_check_short_of_its_safety_question(chat, teacher, worker, nurse):
    await teacher.tap("Rules", "Deadline", "UTC", "End of today")
    await worker.tap("Staff wellbeing")
    await go_to_safety_question(worker)
    await chat.wait(2 * DAY)
    assert "Nothing to worry about" not in str(worker)
    await worker.tap("Often")
    assert alerts(nurse)


async def test_a_late_message_from_the_contact_survives_acknowledging_and_a_reply_brings_help(
    chat, worker, nurse
):
    await worker.tap("I agree")
    await finish(worker, safety="Often")
    await chat.wait(3 * DAY)
    await nurse.tap("Write to them", "I will follow this up")
    await nurse.say("How are you?")
    worker.sees("How are you?")
    await worker.say("Worse.")
    worker.sees("nobody reads", HELP)


async def test_the_contact_learns_that_a_message_could_not_be_delivered(worker, nurse):
    await go_to_safety_question(worker)
    await worker.tap("Often")
    worker.blocked = True
    await nurse.tap("Write to them")
    await nurse.say("Please ring me.")
    nurse.sees("did not reach them")


async def test_leaving_the_remaining_questions_does_not_lose_the_result(chat, worker):
    await worker.tap("I agree")
    await finish(worker)
    await worker.tap("Answer the remaining questions")
    await chat.wait(DAY)
    await worker.say("/history")
    worker.sees("Low")


async def test_another_rule_sends_no_reminder_and_a_reply_to_one_brings_help(chat, teacher, worker):
    await teacher.tap("Rules", "Repeat", "30")
    await worker.tap("Staff wellbeing", "I agree")
    await finish(worker)
    await chat.wait(31 * DAY)
    await teacher.tap("How long to keep", "365")
    assert str(worker).count("regular check-in") == 1
    await worker.say("I am not coping")
    worker.sees(HELP)


async def test_a_removed_instructor_gets_no_more_alerts(chat, teacher, nurse):
    await teacher.say("/teach")
    await teacher.tap("Instructors", "Invite an instructor")
    await nurse.open(teacher.last)
    workplace = await chat.make_class(nurse)
    await chat.add_test("check.toml", CHECK_TOML, nurse)
    await nurse.tap("Open", "Contact for alerts", "I am the contact", "I got it", "Go to the test", "Open")
    worker = await chat.student(workplace, "Employee 1")
    await worker.tap("Staff wellbeing")
    await go_to_safety_question(worker)
    await teacher.tap("Instructors", "Remove Nurse")
    await worker.tap("Often")
    assert alerts(teacher)
    assert not alerts(nurse)


async def test_a_new_help_text_and_title_replace_their_translations(chat, teacher):
    chat.skip_jobs("plan")
    await chat.serve("mood-check")
    await teacher.say("/teach")
    await teacher.tap("served from files", load_exam("mood-check").exam.title, "Rules", "Help text")
    await teacher.say("Ring extension 42.")
    await teacher.tap("Back", "Edit", "Rename")
    await teacher.say("Monthly check")
    person = chat.person(language="ja")
    await person.say("/start mood-check")
    person.sees("Monthly check")
    await person.say("つらいです")
    person.sees(HELP)


async def test_a_trial_run_shows_the_consent_screen(teacher, workplace):
    await teacher.tap("Trial run")
    teacher.sees("those who run this check (now Operator)", "alerts Nurse")


async def test_a_rating_shown_with_letters_takes_a_typed_letter(chat):
    chat.skip_jobs("plan")
    wordy = CHECK_TOML.replace("Often", "On nearly every one of the last fourteen days")
    await chat.serve("check", read_exam(wordy.encode(), "check.toml").exam)
    person = chat.person()
    await person.say("/start check")
    await person.tap("I agree")
    await person.say("c")
    person.sees("Question 2")


async def test_an_alert_gives_the_time_in_its_readers_zone(teacher, worker, nurse):
    await teacher.say("/teach")
    await teacher.tap("Time zone", "Asia/Tokyo")
    nurse.blocked = True
    await go_to_safety_question(worker)
    await worker.tap("Often")
    teacher.sees("2027-01-15 17:00 (Asia/Tokyo)")


async def test_nobody_is_reminded_of_a_check_past_its_deadline(chat, teacher, worker):
    await worker.tap("I agree")
    await finish(worker)
    await teacher.tap("Rules", "Repeat", "30", "Deadline", "UTC", "In a week")
    await chat.wait(31 * DAY)
    assert "regular check-in" not in str(worker)


async def test_a_replacements_keeping_time_is_adopted(teacher, workplace):
    await teacher.tap("Edit", "Replace from a file")
    await teacher.upload("check.toml", "keep_days = 60" + CHECK_TOML)
    await teacher.tap("Publish")
    teacher.sees("kept for 60 days")


async def test_an_answer_months_later_brings_help_but_no_result(chat, worker, nurse):
    await go_to_safety_question(worker)
    chat.now += 90 * DAY
    await worker.tap("Often")
    worker.sees(HELP)
    worker.sees("too old to add to")
    assert len(alerts(nurse)) == 1
    await worker.tap("Take it again")
    worker.sees("Before you begin")


async def test_declining_most_questions_brings_no_reassuring_band(chat):
    await chat.serve("mood-check")
    person = chat.person()
    await person.say("/start mood-check")
    await person.tap("I agree")
    await person.tap(next(iter(person.last.buttons)))
    while "Prefer not to say" in person.last.buttons:
        await person.tap("Prefer not to say")
    person.sees("declined most of the questions")
    assert "Minimal" not in person.last.text
    await person.say("/history")
    assert "Minimal" not in person.last.text

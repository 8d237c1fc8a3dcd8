"""Simulated students who remember what they sent, and an audit of the store against their memory."""

import asyncio
import re
import time
from collections import Counter
from functools import cache
from random import Random

from bot.conversation.forms import Form, parse_form
from bot.records.attempts import Attempt
from bot.records.essays import Essay
from bot.records.listings import Listing
from bot.runtime.queues import SET_ASIDE
from config.readers import load_exam

ESSAY_TEST = "essay-en"
_RESULT = re.compile("Your level|You scored")
_ESSAY_RESULT = re.compile(r"out of 5|no score")


@cache
def _sentences():
    [prompt] = load_exam(ESSAY_TEST).exam.prompts
    return [one + "." for sample in prompt.samples for one in sample.text.rstrip(".").split(". ")]


def essay_text(random, words=70):
    """Sentences of the bundled samples in a new order, so that no cache has seen the text."""
    text = ""
    while len(text.split()) < words:
        text += " " + random.choice(_sentences())
    return " ".join(text.split()[:words])


def is_essay_result(shown):
    return _ESSAY_RESULT.search(shown.text)


class Student:
    """Never repeats an action to get a reply, so whatever the bot drops leaves them waiting, and fails."""

    def __init__(self, api, seed, *, pause=None, clumsiness=0.0, patience=120):
        self.person = api.person(f"Student {seed}")
        self.random = Random(seed)
        self.pause = pause or (lambda: asyncio.sleep(0))
        self.clumsiness = clumsiness
        """The chance of each of: a second tap on another button, and the same update delivered twice."""
        self.patience = patience
        self.attempts = []
        """For each, the question's text and the label tapped."""
        self.essays = []
        self.waits = []
        """For each answer, when it was given and the seconds until the next question or the result."""
        self._answered_at = None

    @property
    def is_waiting(self):
        return self._answered_at is not None

    async def _sees(self, pattern):
        def accepts(shown):
            return re.search(pattern, shown.text)

        shown = await self.person.hears(accepts, self.patience)
        if self.is_waiting:
            self.waits.append((self._answered_at, shown.at - self._answered_at))
            self._answered_at = None
        await self.pause()
        # A repeat of an older edit may have covered it since.
        while not accepts(self.person.messages[shown.id]):
            shown = await self.person.hears(accepts, self.patience)
        return shown

    def _tap(self, label, shown, others=()):
        update = self.person.tap(label, shown)
        if others and self.random.random() < self.clumsiness:
            self.person.tap(self.random.choice(others), shown)
        if self.random.random() < self.clumsiness:
            self.person.api.updates.deliver(update)

    async def take(self, test):
        answers = []
        self.attempts.append(answers)
        self.person.say(f"/start {test}")
        shown = await self._sees(r"Question 1\b")
        while not _RESULT.search(shown.text):
            labels = list(shown.buttons)
            label = self.random.choice(labels)
            answers.append((shown.text, label))
            self._answered_at = time.perf_counter()
            self._tap(label, shown, labels)
            shown = await self._sees(rf"Question {len(answers) + 1}\b|{_RESULT.pattern}")

    async def draft_essay(self):
        """Returns the text, and the message with the Submit button."""
        self.person.say(f"/start {ESSAY_TEST}")
        await self._sees("Write in one message")
        parts = [essay_text(self.random, 35), essay_text(self.random, 35)]
        first, second = map(self.person.say, parts)
        if self.random.random() < self.clumsiness:
            self.person.api.updates.swap(first, second)
        return "\n".join(parts), await self._sees("So far: 70 words")

    async def submit(self, text, draft):
        self.essays.append(text)
        self._tap("Submit", draft, ["Submit"])
        await self._sees("Submitted")

    @property
    def scores(self):
        return sum(1 for shown in self.person.messages.values() if is_essay_result(shown))

    @property
    def has_all_scores(self):
        return self.scores >= len(self.essays)


async def stored(store, kind):
    values = {write.key: write.value async for write in store.dump() if write.key.startswith(kind.key_of(""))}
    return [kind.model_validate_json(value) for value in values.values() if value]


def _check_attempt(form, listing, attempt, given):
    assert len(attempt.answers) == len(given), f"{len(given)} answers given, {len(attempt.answers)} stored"
    for place, (answer, (question, label)) in enumerate(zip(attempt.answers, given, strict=True)):
        item = form.exam.items[form.positions[answer.item]]
        chosen = [item.choices[choice] for choice in answer.response.chosen]
        assert item.text in question
        assert chosen == [label] or f"{label}. {chosen[0]}" in question
        before = attempt.model_copy(update={"answers": attempt.answers[:place]})
        assert form.next_item(listing, before) == answer.item, "not the policy's question"


async def audit(store, students, *, scored=True):
    """Every answer and essay is stored as given, exactly once. Returns how many there were."""
    attempts = sorted(await stored(store, Attempt), key=lambda attempt: attempt.number)
    listings = {listing.id: listing for listing in await stored(store, Listing)}
    essays = await stored(store, Essay)
    for student in students:
        person = str(student.person.id)
        taken = [one for one in attempts if one.person == person and one.test != ESSAY_TEST]
        assert len(taken) == len(student.attempts)
        for attempt, given in zip(taken, student.attempts, strict=True):
            form = parse_form(*await store.read(Form.keys(attempt.version)))
            _check_attempt(form, listings[attempt.test], attempt, given)
        written = [essay for essay in essays if essay.person == person]
        assert Counter(essay.text for essay in written) == Counter(student.essays)
        assert not scored or all(essay.stage != "unscored" for essay in written)
    assert await store.count(SET_ASIDE) == 0
    answers = sum(len(given) for student in students for given in student.attempts)
    return answers, sum(len(student.essays) for student in students)

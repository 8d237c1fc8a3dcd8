import pytest

from tests.support.samples import QUIZ_CSV


@pytest.fixture
async def class_screen(chat):
    """A class of the operator's with one open quiz, whose screen they are left on."""
    screen = await chat.make_class()
    await chat.add_test("Week 1.csv", QUIZ_CSV)
    await chat.operator.tap("Open")
    return screen


@pytest.fixture
def teacher(chat):
    return chat.operator

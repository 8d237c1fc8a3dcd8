import pytest

from tests.support.assignments import Assignment


@pytest.fixture
async def assignment(chat):
    return await Assignment.create(chat)

import pytest


@pytest.fixture
def teacher(chat):
    return chat.operator

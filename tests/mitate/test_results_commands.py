import asyncio

import pytest
from typer.testing import CliRunner

from bot.conversation.context import Site
from bot.runtime.transactions import transact
from bot.store import open_store
from config.errors import InputError
from config.readers import write_toml
from config.settings import load_settings
from mitate.cli import app
from tests.support.cohorts import picks, plant_students, plant_test
from tests.support.exports import csv_rows, page_text, workbook
from tests.support.people import quiz, right_or_wrong


def run(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False).output


@pytest.fixture
def fill(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, value in {"MITATE_DATA_DIR": str(tmp_path / "data"), "REDIS_URL": "", "LC_ALL": "C"}.items():
        monkeypatch.setenv(name, value)

    async def plant(people, **rules):
        rows = picks(right_or_wrong(people, 5)[0])
        async with await open_store(load_settings()) as store:
            await transact(
                store,
                Site(),
                lambda ledger: plant_students(
                    ledger, plant_test(ledger, "1", quiz(5), people + 1, **rules), rows
                ),
            )

    return lambda people, **rules: asyncio.run(plant(people, **rules))


def test_a_test_is_listed_then_exported_and_reported_by_id_or_title(fill, tmp_path):
    fill(3)
    assert run("export").splitlines()[1].split() == ["test1", "Quiz", "Class", "1"]
    assert run("export", "QUIZ") == "Wrote Quiz-results.xlsx\n"
    assert len(workbook((tmp_path / "Quiz-results.xlsx").read_bytes())["Students"]) == 4
    run("export", "test1", "--out", "out.CSV", "--language", "ja")
    assert csv_rows((tmp_path / "out.CSV").read_bytes())[3]["状況"] == "未参加"
    run("report", "test1")
    assert "3 finished 1 not joined" in page_text((tmp_path / "Quiz-report.html").read_bytes())


def test_an_export_can_be_calibrated(fill, tmp_path):
    fill(30)
    run("export", "test1", "--out", "out.csv")
    (tmp_path / "quiz.toml").write_text(write_toml(quiz(5)), encoding="utf-8")
    assert "30 people" in run("calibrate", "out.csv", "--test", "quiz.toml", "--out", "fitted.toml")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("export", "nothing"), "No test has the id or title “nothing”"),
        (("export", "test1", "--out", "out.pdf"), "must end in .xlsx / .csv"),
        (("report", "test1", "--out", "nowhere/out.html"), "nowhere"),
        (("export", "test1"), "groups of 10 or more"),
        (("report", "test1"), "groups of 10 or more"),
    ],
)
def test_what_cannot_be_done_is_named_and_writes_nothing(fill, tmp_path, arguments, cause):
    fill(9, anonymous=True)
    with pytest.raises(InputError, match=cause):
        run(*arguments)
    assert [path.name for path in tmp_path.iterdir()] == ["data"]


def test_an_empty_store_is_named(fill):
    with pytest.raises(InputError, match="holds no tests"):
        run("export")

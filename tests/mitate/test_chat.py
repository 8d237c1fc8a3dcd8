import re

from filelock import FileLock

from bot.runtime.served import load_served
from mitate.options import with_length
from tests.support.paper import write_table
from tests.support.people import write_sheet
from tests.support.processes import free_port
from tests.support.samples import QUIZ_CSV


async def chat(deployment, lines, *arguments, **settings):
    ended = await deployment.run("chat", *arguments, stdin="".join(f"{line}\n" for line in lines), **settings)
    assert ended.status == 0, ended.output
    return ended.output


async def test_a_test_left_half_way_goes_on_next_time_and_never_touches_the_bots_store(api, deployment):
    arguments = (write_table(deployment.folder), "--questions", 4)
    first = await chat(deployment, [1, 1], *arguments, REDIS_URL=f"redis://127.0.0.1:{free_port()}")
    second = await chat(deployment, [1, 2, "/history"], *arguments, LANG="ja_JP.UTF-8")
    assert re.findall(r"^e\d", first + second, re.MULTILINE) == ["e5", "e8", "e6", "e6", "e1"]
    assert "[1] Right   [2] Wrong" in first
    assert re.search("[ぁ-ん]", second)
    assert "63.2%" in second.partition("> /history")[2]
    assert not api.calls
    assert not (deployment.folder / "data" / "mitate.sqlite3").exists()

    with FileLock(deployment.folder / "data" / "terminal" / "lock"):
        beside_another = await chat(deployment, ["/history"], *arguments)
    assert "Another `mitate chat` is open" in beside_another
    assert "63.2%" not in beside_another


async def test_a_number_is_the_answer_where_it_could_be_one(deployment):
    (deployment.folder / "sums.gift").write_text(
        "Three less two? {#1}\n\nOne and one? {=2 ~1 ~3}\n\nThe root of 49? {#7}\n", "utf-8"
    )
    output = await chat(deployment, [1, 2, "#1"], "sums.gift")
    assert "[#1] I don't know" in output
    assert "Marks: 2 of 3" in output


async def test_a_seed_repeats_the_draws_and_keeps_both_attempts(deployment):
    lines = ["A", "A", "A", "A", "/history"]
    first, second = [await chat(deployment, lines, "paper", "--seed", 1) for _ in range(2)]
    assert first.partition("> /history")[0] == second.partition("> /history")[0]
    assert "(2)" in second.partition("> /history")[2]


async def test_an_instructors_file_goes_in_and_an_attachment_comes_out(deployment):
    (deployment.folder / "week1.csv").write_text(QUIZ_CSV, "utf-8")
    output = await chat(deployment, ["/teach", 1, "Class 1", 1, "/file week1.csv", "/mydata"], "paper")
    assert "4 questions" in output
    [saved] = (deployment.folder / "data" / "terminal" / "files").iterdir()
    assert f"📎 {saved}" in output


def test_only_a_quick_exact_plan_is_waited_for(tmp_path):
    def awaited(items, questions):
        rows = [[f"e{n}", 0.9 - n / 200, 0.5, 0.1 + n / 300] for n in range(items)]
        table = write_sheet(tmp_path / "table.csv", ["item", "good", "fair", "poor"], rows)
        return load_served([str(table)], lambda exam: with_length(exam, questions))[0].awaited

    assert [awaited(8, 4), awaited(18, 8), awaited(60, 20)] == [False, True, False]
    assert not any(test.awaited for test in load_served([], lambda exam: exam))


async def test_it_ends_quietly_when_its_reader_has_gone(deployment):
    piped = await deployment.spawn("sh", "-c", "mitate chat paper | head -1", stdin="A\n" * 4).finished()
    assert len(piped.output.splitlines()) == 1

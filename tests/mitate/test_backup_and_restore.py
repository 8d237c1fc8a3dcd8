import stat

from bot.conversation.effects import Write
from bot.store import Commit
from mitate.backup import new_dated_file
from tests.support.classroom import Student, audit


async def test_a_running_bot_moves_to_redis_in_the_middle_of_a_test(api, deployment, redis_url):
    bot = await deployment.serve("paper", "--no-worker")
    finished, student = Student(api, seed=1), api.person()
    await finished.take("paper")
    student.say("/start paper")
    await student.hears("Question 1 of 4")

    assert (await deployment.run("backup", "all.backup")).status == 0
    assert stat.S_IMODE((deployment.folder / "all.backup").stat().st_mode) == 0o600
    assert "Stop it" in (await deployment.run("restore", "all.backup", "--replace")).output
    await bot.stop()
    deployment.settings["REDIS_URL"] = redis_url
    assert (await deployment.run("restore", "all.backup")).status == 0

    await deployment.serve("paper", "--no-worker")
    student.tap("A")
    await student.hears("Question 2 of 4")
    async with await deployment.open_store() as store:
        assert await audit(store, [finished]) == (4, 0)


async def test_nothing_is_overwritten_unasked_and_what_is_replaced_is_kept(deployment):
    async def refusal(*arguments):
        ended = await deployment.run(*arguments)
        assert ended.status == 2
        return ended.output

    assert "is empty" in await refusal("backup")
    async with await deployment.open_store() as store:
        await store.commit(Commit([Write("old", b"1")]))
        await deployment.run("backup", "one.backup")
        await store.commit(Commit([Write("new", b"2")]))
        assert "--replace" in await refusal("backup", "one.backup")
        assert "no such folder" in await refusal("backup", "nightly/")
        assert "--replace" in await refusal("restore", "one.backup")
        await deployment.run("restore", "one.backup", "--replace")
        assert await store.read(["old", "new"]) == [b"1", None]
        [kept] = deployment.folder.glob("mitate-replaced-*.backup")
        await deployment.run("restore", kept, "--replace")
        assert await store.read(["old", "new"]) == [b"1", b"2"]


def test_backups_made_within_a_second_have_different_names(tmp_path):
    for _ in range(20):
        new_dated_file(tmp_path, "mitate").touch()
    assert len(list(tmp_path.iterdir())) == 20

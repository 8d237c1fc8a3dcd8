import re
import stat

from tests.support.redis_server import RedisServer


async def test_init_checks_the_token_and_learns_only_the_id_of_whoever_has_the_link(api, deployment):
    env = deployment.folder / ".env"
    env.write_text("\ufeffTELEGRAM_BOT_TOKEN=\n# Mine\nPORT=9000", "utf-8")
    student, stranger, teacher = api.person(), api.person(), api.person("Teacher")
    waiting = student.say("/start paper")
    typed = f"my bot\n{api.token[:-1]}x\nUse this token: {api.token}\n"
    init = deployment.start("init", stdin=typed, TELEGRAM_BOT_TOKEN=None)
    await init.reaches(lambda: "Waiting" in init.output, "the link")
    stranger.say("/start setup_guess")
    teacher.say("/start " + re.search(r"start=(\w+)", init.output)[1])
    await teacher.hears("instructor")

    assert (await init.finished()).status == 0
    assert env.read_text("utf-8").splitlines() == [
        f"TELEGRAM_BOT_TOKEN={api.token}",
        "# Mine",
        "PORT=9000",
        f"MITATE_INSTRUCTORS={teacher.id}",
    ]
    assert stat.S_IMODE(env.stat().st_mode) == 0o600
    assert "not a token" in init.output
    assert "rejected" in init.output
    assert api.token not in init.output
    assert waiting in api.updates.pending.values()


async def test_init_leaves_a_deployed_webhook_alone_and_asks_for_the_id(api, deployment):
    api.updates.set_webhook({"url": "http://127.0.0.1:1/"})
    init = await deployment.run("init", stdin="y\ny\n@me\n42\n", MITATE_INSTRUCTORS="7")
    assert (deployment.folder / ".env").read_text("utf-8") == "MITATE_INSTRUCTORS=7,42\n"
    assert "also set in the environment" in init.output
    assert api.updates.webhook


async def test_doctor_passes_a_running_bot_without_disturbing_it(api, deployment):
    await deployment.serve("paper", "--no-worker")
    doctor = await deployment.run("doctor", MITATE_INSTRUCTORS="7")
    assert doctor.status == 0
    assert "✓ The bot is running." in doctor.output
    assert not api.refusals


async def test_doctor_names_every_fault_at_once(deployment, tmp_path):
    with RedisServer(tmp_path / "redis", "--maxmemory-policy", "allkeys-lru") as redis:
        doctor = await deployment.run(
            "doctor", TELEGRAM_BOT_TOKEN="1:wrong", REDIS_URL=redis.url, MITATE_ENCODER="/no/such/folder"
        )
    broken = [line for line in doctor.output.splitlines() if line.startswith("✗")]
    assert doctor.status == 1
    for line, cause in zip(broken, ["TELEGRAM_BOT_TOKEN", "evicts", "MITATE_ENCODER"], strict=True):
        assert cause in line


async def test_init_asks_for_a_new_token_only_when_telegram_rejects_the_old(api, deployment):
    assert "/newbot" in (await deployment.run("init", TELEGRAM_BOT_TOKEN="1:revoked")).output
    api.fail("getMe", times=4)
    offline = await deployment.run("init")
    assert (offline.status, "/newbot" in offline.output) == (2, False)
    assert "cannot be reached" in offline.output

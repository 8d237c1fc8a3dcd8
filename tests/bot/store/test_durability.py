import sqlite3
import subprocess
from contextlib import suppress

import pytest

from bot.conversation.effects import Write
from bot.store import Commit, StoreError, open_store
from bot.store.durability import risks
from bot.store.opening import FILE_NAME
from config.settings import Settings
from tests.support.processes import free_port
from tests.support.redis_server import RedisServer
from tests.support.waiting import until

NO_AOF = ("--appendonly", "no")
EVICTS = ("--maxmemory-policy", "allkeys-lru")
HIDDEN = ("--rename-command", "CONFIG", "")


async def judged(**given):
    settings = Settings(_env_file=None, **given)
    async with await open_store(settings) as store:
        return [[one.key.removeprefix("runtime.") for one in found] for found in await risks(store, settings)]


@pytest.mark.parametrize(
    ("arguments", "accepted", "refusals", "warnings"),
    [
        ((), "", [], []),
        ((*NO_AOF, "--save", "60 1"), "", [], ["redis_snapshots"]),
        ((*NO_AOF, *EVICTS), "", ["redis_evicts", "redis_forgets"], []),
        ((*NO_AOF, *EVICTS), "eviction", ["redis_forgets"], []),
        ((*NO_AOF, *EVICTS), "eviction, no-persistence", [], []),
        ((*NO_AOF, *HIDDEN, "--rename-command", "INFO", ""), "", [], ["redis_hidden"]),
        ((*EVICTS, *HIDDEN), "", ["redis_evicts"], []),
    ],
)
async def test_a_redis_that_would_lose_data_is_refused(tmp_path, arguments, accepted, refusals, warnings):
    with RedisServer(tmp_path, *arguments) as server:
        assert await judged(redis_url=server.url, mitate_accept_risks=accepted) == [refusals, warnings]


async def test_what_is_erased_leaves_the_append_only_file(tmp_path):
    def on_disk():
        with suppress(FileNotFoundError):
            return {word for word in words for file in tmp_path.rglob("*.aof*") if word in file.read_bytes()}
        return None

    words = {b"marmalade", b"porridge"}
    with RedisServer(tmp_path) as server:
        async with await open_store(Settings(_env_file=None, redis_url=server.url)) as store:
            await store.commit(Commit([Write("a", b"marmalade", {"theirs": 0}), Write("b", b"porridge")]))
            await store.commit(Commit([], erase=["theirs"]))
            await until(lambda: on_disk() == words, "both words to be written")
            await store.scrub()
            await until(lambda: on_disk() == {b"porridge"}, "the rewrite", within=20)


async def test_the_embedded_store_is_refused_where_the_disk_is_wiped(tmp_path, monkeypatch):
    assert await judged(mitate_data_dir=tmp_path) == [[], []]
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.delenv("MITATE_DATA_DIR", raising=False)
    monkeypatch.setenv("FLY_APP_NAME", "mitate")
    assert await judged() == [["disk_is_wiped"], []]
    assert await judged(mitate_data_dir=tmp_path) == [[], []]
    monkeypatch.setenv("DYNO", "web.1")
    assert await judged(mitate_data_dir=tmp_path) == [["disk_is_wiped"], []]


async def test_a_store_of_another_format_is_left_alone(store, store_settings, shared_redis):
    if store_settings.redis_url:
        shared_redis.client.set("mitate:format", 99)
    else:
        sqlite3.connect(store_settings.mitate_data_dir / FILE_NAME).execute("PRAGMA user_version = 99")
    with pytest.raises(StoreError, match="format 99"):
        await open_store(store_settings)


async def test_an_unusable_store_is_named_without_its_password(tmp_path):
    (tmp_path / FILE_NAME).write_text("not a database, but long enough to be read as one", "utf-8")
    with pytest.raises(StoreError, match="not a database"):
        await judged(mitate_data_dir=tmp_path)
    with RedisServer(tmp_path, "--requirepass", "right") as server:
        for url, cause in (
            (f"redis://:hunter2@127.0.0.1:{server.port}", "password"),
            (server.url, "needs a password"),
            (f"redis://hunter2:/rest@127.0.0.1:{server.port}", "%2F"),
            (f"redis://:hunter2@127.0.0.1:{server.port}?ssl_cert_reqs=none", "rediss://"),
            ("hunter2", "REDIS_URL"),
        ):
            with pytest.raises(StoreError, match=cause) as raised:
                await judged(redis_url=url)
            assert "hunter2" not in str(raised.value)


@pytest.fixture
def certificate(tmp_path):
    """Self-signed, with its key in the same file."""
    request = "openssl req -x509 -newkey rsa:2048 -nodes -keyout - -subj /CN=test -addext"
    made = subprocess.run([*request.split(), "subjectAltName=IP:127.0.0.1"], capture_output=True, check=True)
    (tmp_path / "both.pem").write_bytes(made.stdout)
    return str(tmp_path / "both.pem")


async def test_over_tls_the_certificate_is_verified_unless_the_url_says_otherwise(tmp_path, certificate):
    port = free_port()
    tls = ("--tls-port", str(port), "--tls-cert-file", certificate, "--tls-key-file", certificate)
    with RedisServer(tmp_path, *tls, "--tls-auth-clients", "no", "--requirepass", "a/b"):
        url = f"rediss://:a%2Fb@127.0.0.1:{port}"
        assert await judged(redis_url=f"{url}?ssl_ca_certs={certificate}") == [[], []]
        assert await judged(redis_url=f"{url}?ssl_cert_reqs=none") == [[], []]
        with pytest.raises(StoreError, match=r"could not be verified.*ssl_ca_certs"):
            await judged(redis_url=url)

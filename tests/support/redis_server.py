"""A real redis-server on loopback."""

import shutil
import socket
import subprocess
import time

import redis


class RedisServer:
    """Persists to an append-only file in `folder`; `arguments` such as "--maxmemory", "2mb" override that."""

    def __init__(self, folder, *arguments):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.arguments = arguments
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"redis://127.0.0.1:{self.port}"
        self.client = redis.Redis.from_url(self.url)
        self.process = None

    def start(self):
        program = shutil.which("redis-server")
        assert program, "redis-server is not installed"
        defaults = ["--bind", "127.0.0.1", "--port", str(self.port), "--appendonly", "yes", "--save", ""]
        self.process = subprocess.Popen(
            [program, *defaults, "--dir", str(self.folder), *self.arguments], stdout=subprocess.DEVNULL
        )
        while self.process.poll() is None:
            try:
                self.client.ping()
                return self
            except (redis.AuthenticationError, redis.ResponseError):
                return self
            except redis.ConnectionError:
                time.sleep(0.01)
        raise AssertionError("redis-server did not start")

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def restart(self):
        self.kill()
        self.start()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.client.close()
        self.kill()

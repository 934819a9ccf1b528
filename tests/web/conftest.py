import httpx
import pytest

from tests.browsers import browser, visit
from tests.conftest import free_port, wait_for
from tests.planted import planted, store

__all__ = ["browser", "planted", "store", "visit"]


class Server:
    """`teikei serve` as a process, on the store of the `teikei` fixture."""

    def __init__(self, teikei, *options):
        self.teikei, self.port = teikei, free_port()
        self.url, self.options = f"http://127.0.0.1:{self.port}", options
        self.start()

    def start(self):
        self.process = self.teikei.start("serve", "--port", self.port, *self.options)
        wait_for(lambda: "Ctrl-C" in self.process.log.read_text() or self.process.poll() is not None)
        assert self.process.poll() is None, self.process.log.read_text()

    def kill(self):
        self.teikei.kill(self.process)

    def client(self):
        return httpx.Client(base_url=f"{self.url}/api", timeout=120, trust_env=False)


@pytest.fixture
def serve(teikei):
    servers = []
    yield lambda *options: servers.append(Server(teikei, *options)) or servers[-1]
    for server in servers:
        assert "Traceback" not in server.process.log.read_text()


@pytest.fixture
def server(store, serve):
    return serve()

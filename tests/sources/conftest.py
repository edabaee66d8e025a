import threading
from contextlib import ExitStack
from functools import partial

import pytest
from ddgs.http_client import HttpClient

from searchclust.sources import SOURCES, client
from searchclust.sources.source import THREAD_NAME
from tests.support.services import KEY, SERVICES, StandIn, hits


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("SEARCHCLUST_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def serve(monkeypatch):
    """Offers a source, pointed at a stand-in that has `count` results. Returns the stand-in."""
    names, servers = [], ExitStack()
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.delenv("DDGS_PROXY", raising=False)
    monkeypatch.setattr(client, "BACK_OFF_SECONDS", 0.01)

    def start(name, count=2000):
        server = servers.enter_context(StandIn(partial(SERVICES[name], found=hits(count))))
        names.append(name)
        monkeypatch.setenv("SEARCHCLUST_SOURCES", ",".join([*names, "library", "examples"]))
        for setting, value in {"URL": server.url, "KEY": KEY, "RATE": "1000"}.items():
            monkeypatch.setenv(SOURCES[name].variable(setting), value)
        if name == "web":
            _point_ddgs_at(server, monkeypatch)
        return server

    with servers:
        yield start
    # A search that was given up must end while it is still pointed at the stand-in.
    for thread in threading.enumerate():
        if thread.name.startswith(THREAD_NAME):
            thread.join()


def _point_ddgs_at(server, monkeypatch):
    """Its real engines and client run; every request that they make passes through here."""
    send = HttpClient.request

    def to_stand_in(self, method, url, **arguments):
        return send(self, method, url.replace("https:/", server.url, 1), **arguments)

    monkeypatch.setattr(HttpClient, "request", to_stand_in)

import threading

import pytest

from tests.support import services
from tests.support.servers import eventually


class Source(services.StandIn):
    """A SearXNG whose behaviour the query names.

    A "held" search, or a "slow" one's second page, is answered once `gate` is set.
    """

    def __init__(self):
        super().__init__(self._answer)
        self.gate = threading.Event()
        self.settings = {
            "SEARCHCLUST_SOURCES": "searxng,library,examples",
            "SEARCHCLUST_SEARXNG_URL": self.url,
            "NO_PROXY": "127.0.0.1",
        }

    def _answer(self, call):
        word, is_first = call.fields["q"].split()[0], call.fields["pageno"] == "1"
        faults = {
            "hang": services.hang,
            "drip": services.drip_body,
            "huge": services.endless(),
            "partial": None if is_first else services.status(401),
        }
        if word == "held" or (word == "slow" and not is_first):
            self.gate.wait(120)
        found = services.hits(0 if word == "empty" else 100)
        return faults.get(word) or services.searxng(call, found)

    def fetches(self, query):
        return sum((call.fields["q"], call.fields["pageno"]) == (query, "1") for call in self.calls)

    def hold(self, site, query):
        """Start a search, and return its id once a worker is in the middle of it."""
        self.gate.clear()
        search_id = site.start_search(query)
        eventually(lambda: self.fetches(query))
        return search_id


@pytest.fixture(scope="module")
def source():
    with Source() as server:
        yield server
        server.gate.set()

"""A SearXNG stand-in whose query says how it behaves, to show each state of the results page."""

import threading

from tests.support.services import StandIn, status
from tests.support.topics import DOCS

AWKWARD = [
    {"title": "<script>alert(1)</script> &amp; <vector>", "url": "https://example.org/1"},
    {"title": "W" * 400, "snippet": "长" * 2000, "url": "https://example.org/" + "long/" * 90},
    {"title": "No snippet", "url": "https://example.org/3"},
    {"title": "蘋果手機 ＩＰＨＯＮＥ", "snippet": "繁體字", "url": "https://example.com/4"},
    {"snippet": "No title", "url": "https://example.org/5"},
]


class MoodyEngine(StandIn):
    """For a query that ends in "slow", the second page waits until `carry_on` is set."""

    def __init__(self):
        super().__init__(self._answer)
        self.carry_on = threading.Event()

    def _answer(self, call):
        mood, is_first = call.fields["q"].split()[-1], call.fields["pageno"] == "1"
        if mood == "down" or (mood == "partial" and not is_first):
            return status(404)
        if mood == "slow" and not is_first:
            self.carry_on.wait(60)
        found = {"nothing": [], "awkward": AWKWARD}.get(mood, DOCS) if is_first else []
        return {
            "results": [
                {"url": f"https://example.org/{n}", "content": hit.get("snippet"), **hit}
                for n, hit in enumerate(found)
            ]
        }

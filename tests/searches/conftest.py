import pytest

from clustering import Document
from searchclust.searches import dispatch, housekeeping


@pytest.fixture
def documents():
    cars = ["sports car review", "sports car prices", "used sports car", "sports car engine"]
    cats = ["big cat habitat", "big cat cubs", "big cat hunting", "big cat rescue"]
    return [
        Document(f"Jaguar {text}", f"All about the {text}.", f"https://example.org/{number}")
        for number, text in enumerate(cars + cats)
    ]


@pytest.fixture
def messages(inline_worker, monkeypatch):
    """What was sent to the broker. Nothing runs until `messages.deliver()`."""
    run = dispatch.send

    class Held(list):
        def deliver(self):
            while self:
                run(*self.pop(0))

    held = Held()
    monkeypatch.setattr(dispatch, "send", lambda *message, **_: held.append(message) or True)
    monkeypatch.setattr(housekeeping, "has_workers", lambda: True)
    return held

import dataclasses
import sys
from datetime import timedelta

import pytest
from django.utils import timezone

from clustering import InputError
from searchclust import sources
from searchclust.searches import calls, computing, dispatch, housekeeping, keeping, service
from searchclust.searches.middleware import OWNER_COOKIE
from searchclust.searches.models import Chunk, Grouping, Search

pytestmark = pytest.mark.usefixtures("inline_worker")


@pytest.fixture
def later(monkeypatch):
    def move_on(**time):
        then = timezone.now() + timedelta(**time)
        monkeypatch.setattr(timezone, "now", lambda: then)

    return move_on


@pytest.fixture
def terms(monkeypatch):
    def change(**fields):
        changed = dataclasses.replace(sources.SOURCES["examples"], **fields)
        monkeypatch.setitem(sources.SOURCES, "examples", changed)

    return change


def search(owner="ann"):
    return service.find(service.start_search("jaguar", "examples", owner=owner).id)


def test_a_plain_search_expires_after_a_week_and_nothing_else_does(documents, later):
    plain, pinned, edited = search(), search(), search()
    uploaded = service.store(documents, owner="ann")
    service.pin(pinned)
    service.keep(edited)
    service.pin(edited, False)
    later(days=6)
    assert service.find(plain.id) == plain
    later(days=2)
    with pytest.raises(service.Gone):
        service.find(plain.id)
    housekeeping.remove_expired()
    assert set(Search.objects.all()) == {pinned, edited, uploaded}
    assert not Chunk.objects.filter(search=plain.id).exists()


def test_an_unpinned_search_has_its_week_again(later):
    pinned = search()
    service.pin(pinned)
    later(days=100)
    service.pin(pinned, False)
    assert pinned.expires == timezone.now() + timedelta(days=7)


def test_deleting_leaves_nothing():
    doomed = search()
    service.delete(doomed)
    assert not any(model.objects.exists() for model in (Search, Chunk, Grouping))
    with pytest.raises(service.Gone):
        service.group(doomed, [service.Request("lingo")])


def test_a_search_deleted_while_it_waits_is_not_brought_back(messages):
    doomed = search()
    service.delete(doomed)
    messages.deliver()
    assert not Search.objects.exists() and not Chunk.objects.exists()
    with pytest.raises(service.Gone):
        service.wait(doomed)


def test_results_go_when_their_sources_terms_say_so(terms, later):
    terms(keep_seconds=3600)
    found = search()
    for hold in (service.pin, service.keep):
        with pytest.raises(InputError, match="terms"):
            hold(found)
    later(minutes=61)
    housekeeping.remove_expired()
    assert not Search.objects.exists()


def test_a_long_list_sent_to_the_api_goes_soon_even_if_its_server_dies(
    documents, later, monkeypatch
):
    monkeypatch.setattr(computing, "is_large", lambda *_: True)
    monkeypatch.setattr(calls, "wait", lambda *_, **__: sys.exit())
    monkeypatch.setattr(dispatch, "send", lambda *_: True)
    monkeypatch.setattr(keeping, "delete", lambda _: None)
    with pytest.raises(SystemExit):
        service.cluster(documents)
    assert Search.objects.exists()
    later(minutes=61)
    housekeeping.remove_expired()
    assert not Search.objects.exists()


def test_a_source_that_asks_for_it_is_not_asked_the_same_twice(terms, later):
    asked, answer = [], sources.SOURCES["examples"].search
    terms(reuse_seconds=3600, search=lambda request: asked.append(1) or answer(request))
    first = search()
    later(minutes=40)
    assert service.documents(search("bob")) == service.documents(first)
    assert len(asked) == 1
    later(minutes=40)
    search()
    assert len(asked) == 2


def test_an_answer_that_is_deleted_as_it_is_reused_is_fetched_again(terms):
    terms(reuse_seconds=3600)
    first = search()
    first.chunks.all().delete()
    assert len(service.documents(search("bob"))) == service.find(first.id).count > 0


def test_refreshing_makes_a_new_search_and_leaves_the_old(documents):
    old = service.start_search("java", "examples", owner="ann", requests=[service.Request("stc")])
    new = service.refresh(old, "bob")
    assert (new.query, new.method, new.owner) == ("java", "stc", "bob")
    assert Search.objects.count() == 2
    with pytest.raises(InputError, match="file"):
        service.refresh(service.store(documents, owner="ann"), "ann")


def test_each_owner_lists_only_their_own():
    anns, bobs = search("ann"), search("bob")
    assert list(service.recent("ann")) == [anns]
    assert bobs.belongs_to("bob") and not bobs.belongs_to("ann") and not bobs.belongs_to("")


@pytest.mark.parametrize("address", ["", "1", "a" * 22, "\x00", "苹" * 22])
def test_an_address_that_names_no_search_is_gone(address):
    with pytest.raises(service.Gone):
        service.find(address)


def test_the_owner_is_a_hash_of_a_cookie_that_scripts_cannot_read(client):
    for _ in range(2):
        client.post("/api/searches", {"query": "java"}, content_type="application/json")
    cookie = client.cookies[OWNER_COOKIE]
    (owner,) = set(Search.objects.values_list("owner", flat=True))
    assert cookie["httponly"] and cookie.value not in owner


def test_another_sites_request_cannot_replace_the_cookie(client):
    foreign = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}
    assert OWNER_COOKIE not in client.get("/healthz", headers=foreign).cookies

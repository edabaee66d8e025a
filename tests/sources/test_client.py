import subprocess
import sys
import threading
import time
from base64 import b64encode
from email.utils import formatdate

import pytest

from searchclust.sources import SourceError, fetch
from tests.support import services
from tests.support.services import StandIn, status


def code_of_failure(name):
    with pytest.raises(SourceError) as raised:
        fetch(name, "jaguar")
    return raised.value.code


@pytest.mark.parametrize("drip", [services.drip_headers, services.drip_body])
def test_a_dripping_connection_is_closed_and_not_just_left_behind(drip, serve, monkeypatch):
    monkeypatch.setenv("SEARCHCLUST_SOURCE_TIMEOUT", "0.5")
    server = serve("solr")
    server.answer = lambda call: drip
    assert code_of_failure("solr") == "timeout"
    assert server.hung_up.wait(10)


@pytest.mark.parametrize(
    "reply",
    [services.endless(packed=True), services.endless(b"HTTP/1.0 302 Found\r\nLocation: /select")],
    ids=["compressed", "redirect"],
)
def test_the_size_limit_holds_for_compressed_replies_and_redirects(reply, serve):
    serve("solr").answer = lambda call: reply
    assert code_of_failure("solr") == "too_large"


def test_a_redirect_is_not_followed(serve):
    with StandIn(lambda call: {}) as elsewhere:
        serve("brave").answer = lambda call: status(307, Location=elsewhere.url)
        assert (code_of_failure("brave"), elsewhere.calls) == ("wrong_address", [])


def test_https_to_a_server_without_it_is_named_as_such(serve, monkeypatch):
    monkeypatch.setenv("SEARCHCLUST_SOLR_URL", serve("solr").url.replace("http", "https"))
    assert code_of_failure("solr") == "insecure"


def test_a_short_retry_after_is_waited_out(serve):
    server = serve("solr", 5)
    normal = server.answer
    server.answer = lambda call: normal(call) if server.calls[1:] else status(429, Retry_After=1)
    assert fetch("solr", "jaguar").outcome == "complete"
    assert server.calls[1].time - server.calls[0].time >= 0.99


def test_retry_after_may_be_a_date_or_nonsense(serve):
    server = serve("solr")
    server.answer = lambda call: status(429, Retry_After="soon")
    assert (code_of_failure("solr"), len(server.calls)) == ("rate_limited", 2)
    server.answer = lambda call: status(503, Retry_After=formatdate(time.time() + 90, usegmt=True))
    assert (code_of_failure("solr"), code_of_failure("solr")) == ("unavailable", "rate_limited")
    assert len(server.calls) == 3


def test_pages_after_the_first_are_fetched_at_the_same_time(serve):
    server = serve("brave")
    normal, all_four = server.answer, threading.Barrier(4, timeout=10)

    def answer(call):
        if call.fields["offset"] != "0":
            all_four.wait()
        return normal(call)

    server.answer = answer
    assert (len(fetch("brave", "jaguar").documents), len(server.calls)) == (100, 5)


def test_pages_that_overlap_are_made_up_for(serve):
    found = services.hits(200)
    found[20:30] = found[10:20]
    server = serve("brave")
    server.answer = lambda call: services.brave(call, found)
    assert len({each.url for each in fetch("brave", "jaguar").documents}) == 100
    assert len(server.calls) == 6


def test_requests_keep_to_the_rate(serve, monkeypatch):
    server = serve("searxng")
    monkeypatch.setenv("SEARCHCLUST_SEARXNG_RATE", "10")
    started = time.monotonic()
    fetch("searxng", "jaguar")
    assert len(server.calls) == 4
    assert all(call.time - started >= n * 0.099 for n, call in enumerate(server.calls))


@pytest.mark.parametrize("machines", [1, 2])
def test_workers_share_the_rate_by_a_file_or_by_redis(machines, serve, monkeypatch, request, home):
    server = serve("arxiv", 5)
    monkeypatch.setenv("SEARCHCLUST_ARXIV_RATE", "0.002")
    if machines == 2:
        monkeypatch.setenv("REDIS_URL", request.getfixturevalue("redis_url"))
    other_worker = "from searchclust.sources import fetch; fetch('arxiv', 'jaguar')"
    subprocess.run([sys.executable, "-c", other_worker], check=True)
    if machines == 2:
        monkeypatch.setenv("SEARCHCLUST_HOME", str(home / "another machine"))
    assert (code_of_failure("arxiv"), len(server.calls)) == ("rate_limited", 1)


def test_the_rate_is_still_kept_while_redis_is_down(serve, monkeypatch, redis_server):
    serve("arxiv", 5)
    monkeypatch.setenv("SEARCHCLUST_ARXIV_RATE", "0.002")
    monkeypatch.setenv("REDIS_URL", redis_server.url)
    redis_server.stop()
    assert fetch("arxiv", "jaguar").outcome == "complete"
    assert code_of_failure("arxiv") == "rate_limited"


def test_a_login_comes_from_the_address_and_never_from_netrc(serve, monkeypatch, tmp_path):
    server = serve("solr", 1)
    (tmp_path / "netrc").write_text("default login someone password private")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    fetch("solr", "jaguar")
    monkeypatch.setenv("SEARCHCLUST_SOLR_URL", server.url.replace("//", "//solr:p%40ss@") + "/")
    fetch("solr", "jaguar")
    logins = [call.headers.get("Authorization") for call in server.calls]
    assert logins == [None, f"Basic {b64encode(b'solr:p@ss').decode()}"]


def test_the_user_agent_carries_the_operators_contact(serve, monkeypatch):
    monkeypatch.setenv("SEARCHCLUST_CONTACT", "ops@example.org")
    server = serve("wikipedia", 1)
    fetch("wikipedia", "jaguar")
    agent = server.calls[0].headers["User-Agent"]
    assert agent.startswith("SearchClust/") and agent.endswith("(ops@example.org)")

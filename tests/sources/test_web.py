"""ddgs's real engines, pointed at a stand-in."""

import logging

import pytest

from searchclust.sources import SourceError, fetch, web
from tests.support import services
from tests.support.services import status


@pytest.mark.parametrize("reply", [status(202), status(401), status(429), "<html>{", ""])
def test_a_block_and_no_results_are_both_a_failure_that_says_it_cannot_tell(reply, serve):
    serve("web").answer = lambda call: reply
    with pytest.raises(SourceError, match="cannot tell being blocked from finding nothing"):
        fetch("web", "jaguar")


def test_running_dry_is_partial_since_it_may_be_a_block(serve):
    serve("web", 31)
    results = fetch("web", "jaguar")
    assert (len(results.documents), results.outcome) == (31, "partial")
    assert results.notices[0].code == "stopped"


def test_engines_that_repeat_their_last_page_have_given_everything(serve):
    server = serve("web", 12)
    normal = server.answer

    def first_page_always(call):
        call.fields = {}
        return normal(call)

    server.answer = first_page_always
    results = fetch("web", "jaguar")
    assert (len(results.documents), results.outcome) == (12, "complete")


def test_an_engine_that_blocks_is_not_asked_again(serve):
    server = serve("web")
    normal = server.answer
    server.answer = lambda call: status(202) if "duckduckgo" in call.path else normal(call)
    assert len(fetch("web", "jaguar").documents) == 100
    assert sum("duckduckgo" in call.path for call in server.calls) == 1


@pytest.mark.parametrize("fault", [services.hang, services.drip_body])
def test_silence_is_unreachable_long_before_the_deadline(fault, serve, monkeypatch):
    monkeypatch.setattr(web, "PAGE_SECONDS", 1)
    serve("web").answer = lambda call: fault
    with pytest.raises(SourceError, match="could not be reached"):
        fetch("web", "jaguar")


def test_strict_search_asks_only_the_engine_that_can_filter(serve):
    server = serve("web")
    fetch("web", "苹果", count=5, options={"safe_search": "strict", "period": "week"})
    assert all("startpage" in call.path for call in server.calls)
    assert (
        server.calls[-1].fields.items()
        >= {"qadf": "heavy", "qsr": "zh_CN", "with_date": "w"}.items()
    )


def test_the_query_is_not_logged(serve, caplog):
    serve("web")
    with caplog.at_level(logging.DEBUG):
        assert fetch("web", "privatematter", count=5).documents
    assert "privatematter" not in caplog.text


def test_a_proxy_is_used_when_one_is_set(serve, monkeypatch):
    server = serve("web")
    monkeypatch.delenv("NO_PROXY")
    monkeypatch.delenv("no_proxy", raising=False)
    with services.StandIn(lambda call: status(403)) as proxy:
        monkeypatch.setenv("DDGS_PROXY", proxy.url)
        with pytest.raises(SourceError):
            fetch("web", "jaguar")
    assert proxy.calls and not server.calls

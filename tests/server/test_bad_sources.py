"""A real server and worker, and a source that misbehaves."""

import html

import pytest

from tests.support.servers import eventually
from tests.support.site import Site


@pytest.fixture(scope="module")
def site(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    notes = folder / "notes.txt"
    notes.write_text("How to hang a picture\nWhere gliders hang out\n")
    with Site(folder / "home", SEARCHCLUST_SOURCE_TIMEOUT=3, **source.settings) as running:
        assert running.run("index", notes).returncode == 0
        yield running.serve()


def test_each_search_ends_with_its_own_outcome_and_none_holds_up_another(site):
    queries = ("hang", "drip", "huge", "partial", "empty", "plain")
    started = {query: site.start_search(query) for query in queries}
    hang, drip, huge, partial, empty, plain = map(site.finished, started.values())
    for failed, reason in ((hang, "too long"), (drip, "too long"), (huge, "20 MB")):
        assert failed["status"] == "failed" and reason in failed["error"]
    assert (partial["outcome"], len(partial["documents"])) == ("partial", 27)
    assert (empty["outcome"], empty["documents"]) == ("empty", [])
    assert (plain["outcome"], len(plain["documents"])) == ("complete", 100)


def test_the_page_shows_the_library_for_a_default_source_that_hangs_and_says_so(site):
    address = site.get("/", params={"q": "hang"}).url.removeprefix(site.url)
    eventually(lambda: "gliders" in site.get(address).text)
    page = html.unescape(site.get(address).text)
    assert "SearXNG took too long" in page and "come from the library instead" in page


def test_the_log_has_the_id_and_stage_times_but_not_the_query(site):
    for query in ("plain secretword", "partial secretword"):
        search_id = site.start_search(query)
        site.finished(search_id)
        assert f"search={search_id} stage=fetch ms=" in site.log
        assert f"search={search_id} stage=group ms=" in site.log
    assert "secretword" not in site.log

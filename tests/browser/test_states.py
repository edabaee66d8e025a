"""Every state of the results page is said plainly, is accessible and fits a phone."""

import json

import pytest
from django.test import RequestFactory
from django.views.defaults import server_error
from playwright.sync_api import expect

from tests.support import results_page as results
from tests.support.moody_engine import MoodyEngine
from tests.support.pages import assert_accessible, assert_fits_a_phone
from tests.support.site import Site
from tests.support.topics import DOCS


@pytest.fixture(scope="module")
def engine():
    with MoodyEngine() as running:
        yield running


@pytest.fixture(scope="module")
def bare_site(tmp_path_factory, engine):
    """It has no data files. Its default source is the stand-in, and its library is tiny."""
    folder = tmp_path_factory.mktemp("states")
    articles = [{**doc, "snippet": f"{doc['snippet']} Numbers are down."} for doc in DOCS]
    (folder / "articles.json").write_text(json.dumps(articles))
    settings = {
        "SEARCHCLUST_SOURCES": "searxng,library,examples",
        "SEARCHCLUST_SEARXNG_URL": engine.url,
        "SEARCHCLUST_SOURCE_TIMEOUT": 120,
    }
    with Site(folder / "home", **settings) as site:
        assert site.run("index", folder / "articles.json").returncode == 0
        yield site.serve()


def assert_says(page, text):
    expect(page.locator("main")).to_contain_text(text, timeout=30_000)
    assert_accessible(page)
    assert_fits_a_phone(page)


def test_a_slow_search_shows_its_stage_and_count_and_then_its_folders(page, bare_site, engine):
    engine.carry_on.clear()
    page.goto(f"{bare_site.url}/?q=jaguar+slow")
    assert_says(page, "Fetching results: 7")
    engine.carry_on.set()
    assert len(results.labels(results.settled(page))) == 2
    results.select(page, "1")
    assert len(results.ranks(page)) == 3


def test_without_javascript_a_slow_search_reloads_until_it_is_done(new_page, bare_site, engine):
    engine.carry_on.clear()
    page = new_page(java_script_enabled=False)
    page.goto(f"{bare_site.url}/?q=another+slow")
    expect(page.locator(".waiting")).to_be_visible()
    engine.carry_on.set()
    expect(page.locator("#folder-all .count")).to_have_text("7", timeout=30_000)


def test_a_partial_answer_is_grouped_and_says_why_it_is_short(page, bare_site):
    results.search(page, bare_site, "jaguar partial", source="searxng")
    assert_says(page, "These results are incomplete. SearXNG")
    assert results.count(page) == 7


def test_an_empty_answer_is_not_called_a_failure(page, bare_site):
    page.goto(f"{bare_site.url}/?q=nothing")
    assert_says(page, "The search worked, and found nothing.")


def test_when_the_default_source_is_down_the_library_answers_and_says_so(page, bare_site):
    results.search(page, bare_site, "jaguar down", source="searxng")
    assert_says(page, "These results come from the library instead.")
    assert results.count(page) == 7
    expect(page.locator(".fell-back .examples a")).to_have_count(4)


def test_a_source_that_is_down_is_named_when_the_library_has_nothing_either(page, bare_site):
    page.goto(f"{bare_site.url}/?q=zebra+down")
    assert_says(page, "SearXNG is not at the address set for it")
    expect(page.get_by_role("heading", level=1)).to_have_text("The search failed")
    expect(page.get_by_role("button", name="Try again")).to_be_visible()


def test_with_no_worker_the_page_says_so(page, start_site):
    page.allow_errors("503")
    page.goto(f"{start_site(0, SEARCHCLUST_WORKER_TIMEOUT=1).url}/?q=jaguar")
    assert_says(page, "No worker is running")
    expect(page.locator(".preferences")).to_be_visible()


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("/nowhere", "找不到页面"),
        ("/s/gone", "这次搜索已过期"),
        ("/?q=jaguar&alpha=7", "alpha 必须是"),
        ("/compare/?q=nothing", "没有可对比的内容"),
        ("/compare/?q=zebra+down", "在设定的地址上找不到"),
    ],
)
def test_a_dead_end_says_why_in_the_reader_s_language(new_page, bare_site, path, text):
    page = new_page(locale="zh-CN")
    page.allow_errors("400", "404")
    page.goto(bare_site.url + path)
    assert_says(page, text)


def test_the_page_for_a_server_error_is_as_sound_as_any(page, bare_site):
    html = server_error(RequestFactory().get("/")).text
    page.route("**/broken", lambda route: route.fulfill(body=html, content_type="text/html"))
    page.goto(f"{bare_site.url}/broken")
    assert_says(page, "Something went wrong")
    expect(page.locator(".preferences")).to_be_hidden()


def test_a_slow_comparison_shows_its_stage_and_then_its_columns(page, bare_site, engine):
    engine.carry_on.clear()
    page.goto(f"{bare_site.url}/compare/?q=compared+slow")
    page.get_by_role("searchbox").fill("half typed")
    assert_says(page, "Fetching results: 7")
    with page.expect_response("**/compare/*/"):
        pass
    expect(page.get_by_role("searchbox")).to_have_value("half typed")
    engine.carry_on.set()
    expect(page.locator("#folders-D .folder").first).to_be_visible(timeout=30_000)


def test_missing_data_files_are_named_with_the_command_that_adds_them(page, bare_site):
    results.search(page, bare_site, "苹果")
    page.get_by_text("Some data files are missing").click()
    assert_says(page, "searchclust data glossary")
    page.goto(bare_site.url)
    expect(page.locator(".missing")).to_contain_text("searchclust data english-model")


def test_a_source_s_options_are_offered_for_it_alone_and_reach_it(page, bare_site, engine):
    page.goto(bare_site.url)
    page.get_by_role("searchbox").fill("jaguar")
    page.get_by_text("Search options").click()
    page.get_by_label("Source").select_option("library")
    expect(page.get_by_label("Region")).to_be_hidden()
    page.get_by_label("Source").select_option("searxng")
    for option, choice in {"Region": "gb", "Date range": "week", "Safe search": "strict"}.items():
        page.get_by_label(option).select_option(choice)
    assert_says(page, "Also search")
    page.get_by_role("searchbox").press("Enter")
    results.settled(page)
    sent = engine.calls[-1].fields
    assert (sent["language"], sent["time_range"], sent["safesearch"]) == ("en-GB", "week", "2")
    expect(page.locator("#search-period")).to_have_value("week")


def test_long_titles_missing_parts_and_markup_stay_text_in_their_place(page, bare_site):
    results.search(page, bare_site, "<img src=x> awkward", source="searxng")
    assert_says(page, "<vector>")
    assert results.ranks(page) == [1, 2, 3, 4, 5]
    expect(page.locator("main img, #results script")).to_have_count(0)
    assert max(row.bounding_box()["height"] for row in page.locator(".result").all()) < 300

    page.fill("#filter", "苹果手机 iphone")
    assert page.locator("mark.filter").all_inner_texts() == ["蘋果手機", "ＩＰＨＯＮＥ"]


def test_a_result_s_link_sends_no_referrer(page, bare_site):
    results.search(page, bare_site, "jaguar", source="searxng")
    page.route("https://example.org/**", lambda route: route.fulfill(body="Reached"))
    with page.expect_request("https://example.org/0") as request:
        page.locator(".result h3 a").first.click()
    assert not request.value.headers.get("referer")


def test_a_file_with_folders_but_no_method_opens_with_its_own_folders(page, bare_site):
    saved = {"documents": DOCS, "clusters": [{"label": "Mine", "docs": [0, 6]}]}
    page.goto(f"{bare_site.url}/upload")
    file = {"name": "saved.json", "mimeType": "text/plain", "buffer": json.dumps(saved).encode()}
    page.set_input_files("[type=file]", file)
    assert results.labels(results.settled(page)) == ["Mine"]
    assert results.count(page, "other") == 5


def test_ten_thousand_results_are_listed_at_once_and_only_those_in_sight_are_drawn(page, bare_site):
    rows = "".join(
        f"{DOCS[n % 7]['title']} {n},{DOCS[n % 7]['snippet'][:20]}\n" for n in range(10_000)
    )
    page.goto(f"{bare_site.url}/upload")
    file = {"name": "many.csv", "mimeType": "text/csv", "buffer": f"title,text\n{rows}".encode()}
    page.set_input_files("[type=file]", file)
    page.wait_for_url("**/upload/*")
    page.locator("main .button.primary").click()

    assert results.count(results.settled(page)) == 10_000
    page.keyboard.press("End")
    expect(page.locator("[data-position='9999']")).to_be_attached()
    assert page.locator(".result").count() < 400
    assert_fits_a_phone(page)

import json

import pytest
from playwright.sync_api import expect

from tests.support.pages import assert_accessible, assert_fits_a_phone


@pytest.fixture
def choosing(site, page):
    page.goto(f"{site.url}/compare/?q=jaguar&source=examples&c=lingo&c=cosine")
    page.get_by_role("link", name="Judge the results").click()
    return page


@pytest.fixture
def blind(choosing):
    choosing.get_by_role("button", name="Start blind").click()
    expect(choosing.locator("#to-judge > li").first).to_be_focused()
    return choosing


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def name(page, text):
    press(page, "Enter")
    page.keyboard.insert_text(text)
    press(page, "Enter")


def placed(page, count):
    """The subtopics of the first results, as the server has them."""
    expect(page.locator("#saving")).to_have_text("Saved")
    gold = page.request.get(page.url.split("judge/")[0] + "gold.jsonl").json()
    return [[gold["subtopics"][key] for key in doc["topics"]] for doc in gold["docs"][:count]]


def test_results_are_judged_blind_by_keyboard_and_score_the_columns(blind):
    page = blind
    expect(page.locator("#scores")).to_be_hidden()
    name(page, "Cars")
    name(page, "<b>猫</b>")
    press(page, "1", "ArrowDown", "Shift+Digit2", "Shift+Digit1", "ArrowDown")
    name(page, "cars")
    press(page, "2", "Control+z", "ArrowUp", "0")
    cat = "<b>猫</b>"
    assert placed(page, 7) == [["Cars"], [cat], ["Cars"], [], [cat, "Cars"], [], []]
    page.reload()
    expect(page.locator("#to-judge > li").nth(3)).to_be_focused()
    expect(page.locator("#subtopics .name")).to_have_text(["Cars", cat])
    press(page, "Space")
    expect(page.locator("#to-judge > li").nth(5)).to_be_focused()
    page.get_by_text("Scores of the columns").click()
    expect(page.locator("#scores tbody th")).to_have_text(["lingo", "cosine"])
    assert_accessible(page)
    assert_fits_a_phone(page)
    page.get_by_role("link", name="Compare the columns").click()
    expect(page.locator("[data-figure=ari]")).to_have_count(2)
    expect(page.locator(".page-head")).to_contain_text("Judged blind")


def test_a_columns_folders_are_merged_removed_and_brought_back(choosing):
    page = choosing
    assert_accessible(page)
    assert_fits_a_phone(page)
    page.get_by_role("button", name="cosine").click()
    favoured = page.locator("#scores tr", has_text="favoured").locator("td").last
    expect(favoured).to_have_text("1.000")
    first, second, third, *rest = page.locator("#subtopics .name").all_text_contents()
    page.get_by_title("Rename or remove").nth(1).click()
    page.get_by_label("Subtopic", exact=True).fill(first)
    press(page, "Enter")
    expect(favoured).not_to_have_text("1.000")
    merged = placed(page, 100)
    assert [second] not in merged and [third] in merged
    page.get_by_title("Rename or remove").nth(1).click()
    page.get_by_role("button", name="Remove", exact=True).click()
    assert placed(page, 100) == [[] if names == [third] else names for names in merged]
    expect(page.locator("#subtopics .name")).to_have_text([first, *rest])
    press(page, "Control+z", "Control+z")
    expect(favoured).to_have_text("1.000")


def test_judgements_made_while_the_server_is_away_are_saved_when_it_is_back(blind):
    page = blind
    page.allow_errors("ERR_FAILED")
    page.route("**/save", lambda route: route.abort())
    name(page, "Cars")
    press(page, "1", "1")
    expect(page.locator("#saving")).to_contain_text("Not saved yet")
    page.unroute("**/save")
    assert placed(page, 4) == [["Cars"], ["Cars"], ["Cars"], []]


def test_judging_stops_when_the_list_was_deleted_in_another_tab(blind):
    page, other = blind, blind.context.new_page()
    page.allow_errors("404")
    other.goto(page.url)
    other.get_by_text("Delete", exact=True).click()
    other.get_by_role("button", name="Delete for good").click()
    expect(other.get_by_text("None yet.")).to_be_visible()
    name(page, "Cars")
    expect(page.locator("#saving")).to_have_class("refused")
    expect(page.locator("#to-judge")).to_have_attribute("inert", "")


def test_judged_lists_go_out_and_come_in_as_a_gold_file(site, blind, new_page, tmp_path):
    name(blind, "Cars")
    name(blind, "Cats")
    placed(blind, 2)
    blind.goto(f"{site.url}/compare/")
    blind.get_by_role("link", name="java", exact=True).click()
    blind.get_by_role("link", name="Judge the results").click()
    blind.get_by_role("button", name="lingo").click()
    blind.get_by_role("link", name="Compare methods").click()
    assert_accessible(blind)
    assert_fits_a_phone(blind)
    with blind.expect_download() as download:
        blind.get_by_role("link", name="Save as a gold file").click()
    download.value.save_as(path := tmp_path / "two.jsonl")
    lists = [json.loads(line) for line in path.read_bytes().splitlines()]
    assert [gold["judged"] for gold in lists] == ["blind", "column:lingo"]

    page = new_page()
    page.goto(f"{site.url}/compare/")
    page.get_by_label("Open a gold file").set_input_files(path)
    page.get_by_role("button", name="Open", exact=True).click()
    expect(page.locator("tbody th a")).to_have_text(["jaguar", "java"])
    assert_accessible(page)
    assert_fits_a_phone(page)
    page.get_by_role("link", name="jaguar").click()
    page.locator("#remove-D").click()
    page.get_by_role("link", name="Next list").click()
    expect(page.locator("h1")).to_have_text("java")
    expect(page.locator("[data-figure=ari]")).to_have_count(3)
    expect(page.locator("#figures-A [data-figure=ari]")).to_have_text("1.000")
    expect(page.locator(".page-head")).to_contain_text("favours that column")

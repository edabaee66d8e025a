"""Using the pictures in a browser."""

import json

from tests.support.results_page import settled


def upload(page, site, documents, folders=None):
    """Opens the results page of a list, with these folders or else those that the site finds."""
    saved = {"method": "lingo", "documents": documents, "clusters": folders, "other": []}
    content = saved if folders else documents
    page.goto(f"{site.url}/upload")
    file = {"name": "list.json", "mimeType": "text/plain", "buffer": json.dumps(content).encode()}
    page.set_input_files("[type=file]", file)
    if not folders:
        page.wait_for_url("**/upload/*")
        page.locator("main .button.primary").click()
    return settled(page)


def show(page, picture):
    page.click(f"#views [data-view={picture}]")
    page.wait_for_selector(f".picture.{picture} .mark")


def mark(page, key):
    return page.locator(f".mark[data-key='{key}']:not(.back)")


def click_label(page, shape):
    """A folder's middle may lie under one of its sub-folders, but its label never does."""
    shape.scroll_into_view_if_needed()
    box = shape.locator("text").bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

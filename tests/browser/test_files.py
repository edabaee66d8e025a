"""From a file to folders, and from folders to a file."""

import pytest
from playwright.sync_api import expect

from clustering import Clustering, Document, Folder
from searchclust import formats
from tests.formats.samples import as_csv
from tests.support.pages import assert_accessible, assert_fits_a_phone

ROWS = [
    ("篇名", "作者", "结论"),
    *((f"文本聚类{end}", "甲", "层次聚类最稳定") for end in ("综述", "研究", "实验")),
    *((f"图像分割{end}", "乙", "神经网络更准确") for end in ("方法", "应用", "评价")),
]
FILE = {"name": "论文.csv", "mimeType": "text/csv", "buffer": as_csv(ROWS, ";").encode("gbk")}


def test_a_chosen_file_is_previewed_clustered_and_exported(page, site):
    page.goto(f"{site.url}/upload")
    page.set_input_files("#file", FILE)
    expect(page.get_by_label("篇名")).to_have_value("title")
    expect(page.locator("#remarks")).to_contain_text("read as GBK")
    expect(page.locator("#sample")).not_to_contain_text("层次聚类最稳定")
    page.get_by_label("结论").select_option("Text")
    expect(page.locator("#sample")).to_contain_text("层次聚类最稳定")

    page.get_by_role("button", name="Sort into folders").click()
    expect(page.locator("[data-folder='0']")).to_contain_text("3")
    page.click("#export summary")
    with page.expect_download() as download:
        page.get_by_role("link", name="Excel").click()
    assert download.value.suggested_filename == "论文-folders.xlsx"
    [exported] = formats.read(download.value.path())
    assert (exported.documents[0].snippet, exported.extras[0]["作者"]) == ("层次聚类最稳定", "甲")


def test_a_dropped_file_is_sent(page, site):
    page.goto(f"{site.url}/upload")
    files = page.evaluate_handle("""() => {
        const transfer = new DataTransfer();
        transfer.items.add(new File(["Big cats\\nFast cars"], "dropped.txt"));
        return transfer;
    }""")
    page.dispatch_event("h1", "drop", {"dataTransfer": files})
    expect(page.locator("h1")).to_have_text("dropped.txt")


def test_it_all_works_without_javascript(new_page, site):
    page = new_page(java_script_enabled=False)
    page.goto(f"{site.url}/upload")
    page.set_input_files("#file", FILE)
    page.get_by_role("button", name="Open", exact=True).click()
    page.get_by_label("结论").select_option("Text")
    page.get_by_role("button", name="Update the preview").click()
    expect(page.locator("#sample")).to_contain_text("层次聚类最稳定")
    page.get_by_role("button", name="Sort into folders").click()
    expect(page.locator("[data-folder='0']")).to_be_visible(timeout=30_000)


@pytest.mark.parametrize(("locale", "heading"), [("en-US", "Preview"), ("zh-CN", "预览")])
def test_the_pages_are_accessible_and_fit_a_phone(new_page, site, locale, heading):
    page = new_page(locale=locale)
    page.goto(f"{site.url}/upload")
    assert_accessible(page)
    assert_fits_a_phone(page)
    page.fill("#text", as_csv(ROWS, "\t"))
    page.click("form:has(#text) button")
    expect(page.locator(".sample h2")).to_have_text(heading)
    page.click(".reading summary")
    assert_accessible(page)
    assert_fits_a_phone(page)


def test_the_exported_pages_folders_work_with_nothing_loaded(page, tmp_path):
    documents = [Document(title, text, "https://example.org/") for title, _, text in ROWS[1:]]
    folders = [Folder("聚类", 1, [0, 1, 2], [Folder("实验", 1, [2])]), Folder("分割", 1, [3, 4])]
    result = Clustering("论文", "lingo", 0, folders, [5], "zh")
    path = tmp_path / "folders.html"
    path.write_bytes(formats.write("html", formats.ResultList(documents), result))
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())

    def ranks():
        return page.locator("main li:visible").evaluate_all("all => all.map(item => item.value)")

    assert ranks() == [1, 2, 3, 4, 5, 6]
    page.get_by_role("radio", name="实验").check()
    assert ranks() == [3]
    page.keyboard.press("ArrowDown")
    assert ranks() == [4, 5]
    assert requests == [path.as_uri()]
    assert_accessible(page)
    assert_fits_a_phone(page)

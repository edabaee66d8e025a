"""Times the map's layout, and each picture in Chromium, from a click to the frame that shows it."""

import shutil
import tempfile
import tracemalloc
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from timeit import repeat

import click
from playwright.sync_api import Page, sync_playwright

import clustering
from benchmarks.page import CLOCK
from benchmarks.table import echo_table
from clustering import Document
from clustering.layout import layout
from searchclust import formats
from tests.support.data import SHARED_DATA
from tests.support.pictures import upload
from tests.support.site import Site

PICTURES = ("treemap", "sunburst", "map")
DRAWN_SIZES = (100, 1000, 10_000)
LAID_OUT_SIZES = (*DRAWN_SIZES, 100_000)

CLICK = """async ([control, outcome]) => {
  const started = performance.timeOrigin + performance.now();
  document.querySelector(control).click();
  return await painted(outcome) - started;
}"""


@click.command(help=__doc__)
@click.option("--rounds", default=5, show_default=True, help="Times to draw each picture.")
def main(rounds: int) -> None:
    (articles,) = formats.read(SHARED_DATA / "library" / "simplewiki_leads.jsonl.xz")
    documents = articles.documents
    rows = [layout_row(documents[:size]) for size in LAID_OUT_SIZES]
    echo_table(["Documents", "Layout, ms", "Its peak memory, MiB"], rows)

    cells = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with Site(Path(folder) / "home") as site:
            site.serve()
            for size in DRAWN_SIZES:
                page = browser.new_page(viewport={"width": 1440, "height": 860})
                page.add_init_script(CLOCK)
                upload(page, site, [document._asdict() for document in documents[:size]])
                for action, ms in timings(page, rounds):
                    cells[action].append(f"{ms:,.0f}")
                page.close()
    header = ["Median, ms", *(f"{size:,} results" for size in DRAWN_SIZES)]
    echo_table(header, [(action, *times) for action, times in cells.items()])


def layout_row(documents: list[Document]) -> tuple[str, str, str]:
    job = partial(layout, clustering.prepare(documents))
    seconds = median(repeat(job, number=1, repeat=3))
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{len(documents):,}", f"{1000 * seconds:,.0f}", f"{peak / 2**20:,.0f}"


def timings(page: Page, rounds: int) -> Iterator[tuple[str, float]]:
    """The first time includes loading the picture's code and, for the map, the worker's layout."""

    def click_on(control: str, outcome: str) -> float:
        return page.evaluate(CLICK, [control, outcome])

    for name in PICTURES:
        times = defaultdict(list)
        for turn in range(rounds + 1):
            drawn = click_on(f"#views [data-view={name}]", f".{name} .mark")
            times["draw" if turn else "first time"].append(drawn)
            times["select a folder"].append(click_on("#folder-0", ".mark[aria-pressed=true]"))
            times["zoom in"].append(
                click_on("[name=zoomIn]", "[name=zoomOut][aria-disabled=false]")
            )
            page.keyboard.press("Escape")
            page.click("#views [data-view=list]")
        for action, ms in times.items():
            yield f"{name.capitalize()}: {action}", median(ms)

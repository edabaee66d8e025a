"""Many clients search a real site on loopback, and a worker is killed halfway.

python -m benchmarks.load [--setup embedded|servers] [--searches 2000] [--clients 50]

Exits with 1 if a search is lost, a reply is a 5xx, the database is locked or memory grows.
"""

import json
import lzma
import re
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, cycle, islice
from pathlib import Path

import click
import psutil
import requests
import rjieba

from tests.support.library import link_downloads, small_data_folder
from tests.support.servers import Postgres, Redis
from tests.support.site import Site, children

SETUPS = {
    "embedded": "SQLite, embedded broker, 1 worker",
    "servers": "PostgreSQL, Redis, 2 workers",
}
SECONDS_FOR_A_SEARCH = 120
# Of the memory in use a quarter of the way through, when everything has been loaded.
ALLOWED_GROWTH = 0.15

_client = threading.local()


@dataclass(frozen=True)
class Outcome:
    seconds: float
    status: str
    documents: int = 0


@click.command(help=__doc__)
@click.option("--setup", "setups", type=click.Choice(list(SETUPS)), multiple=True)
@click.option("--searches", type=click.IntRange(8), default=2000)
@click.option("--clients", type=click.IntRange(1), default=50)
def main(setups: tuple[str, ...], searches: int, clients: int) -> None:
    data = small_data_folder()
    queries = list(islice(cycle(common_words(data)), searches))
    passed = True
    for setup in setups or SETUPS:
        click.echo(f"{SETUPS[setup]}: {searches:,} searches from {clients} clients")
        with running_site(setup, data) as site:
            passed &= run(site, queries, clients)
    sys.exit(0 if passed else 1)


def common_words(data: Path) -> list[str]:
    """English and Chinese in turn, and all different, so that no two searches share a fetch."""
    with lzma.open(next(data.glob("library/*.xz"))) as lines:
        texts = [json.loads(line)["text"].lower() for line in lines]
    counts = Counter(chain.from_iterable(set(rjieba.cut(text)) for text in texts))
    english, chinese = (
        [word for word, _ in counts.most_common() if re.fullmatch(pattern, word)][:250]
        for pattern in ("[a-z]{6,}", "[一-鿿]{2,}")
    )
    return list(chain.from_iterable(zip(english, chinese, strict=True)))


@contextmanager
def running_site(setup: str, data: Path) -> Iterator[Site]:
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "home"
        link_downloads(home)
        settings = {"SEARCHCLUST_DATA_DIR": str(data)}
        if setup == "servers":
            settings["REDIS_URL"] = stack.enter_context(Redis()).url
            settings["DATABASE_URL"] = stack.enter_context(Postgres()).new_database()
        site = stack.enter_context(Site(home, **settings))
        yield site.serve(workers=2 if setup == "servers" else 1)


def run(site: Site, queries: list[str], clients: int) -> bool:
    outcomes, memory = [], []
    began = time.monotonic()
    with ThreadPoolExecutor(clients) as pool:
        for outcome in pool.map(lambda query: search(site.url, query), queries):
            outcomes.append(outcome)
            if len(outcomes) in (len(queries) // 4, len(queries)):
                site.await_workers(len(children(site.server)))
                memory.append(mebibytes(site))
            if len(outcomes) == len(queries) // 2:
                children(site.server)[0].kill()
    return report(outcomes, time.monotonic() - began, memory, site.log)


def search(url: str, query: str) -> Outcome:
    if not hasattr(_client, "session"):
        _client.session = requests.Session()
        _client.session.trust_env = False
    began = time.monotonic()
    try:
        reply = _client.session.post(f"{url}/api/searches", json={"query": query}, timeout=60)
        reply.raise_for_status()
        address = f"{url}/api/searches/{reply.json()['id']}?wait=10"
        while time.monotonic() - began < SECONDS_FOR_A_SEARCH:
            reply = _client.session.get(address, timeout=60)
            reply.raise_for_status()
            if (state := reply.json())["status"] in ("done", "failed"):
                found = len(state.get("documents", ()))
                return Outcome(time.monotonic() - began, state["status"], found)
        status = "never finished"
    except requests.RequestException as error:
        status = "no reply" if error.response is None else f"HTTP {error.response.status_code}"
    return Outcome(time.monotonic() - began, status)


def mebibytes(site: Site) -> list[int]:
    """Resident memory of the web server, then of each worker."""
    sizes = []
    for process in (psutil.Process(site.server.pid), *children(site.server)):
        with suppress(psutil.NoSuchProcess):
            sizes.append(process.memory_info().rss >> 20)
    return sizes


def report(outcomes: list[Outcome], seconds: float, memory: list[list[int]], log: str) -> bool:
    statuses = Counter(outcome.status for outcome in outcomes)
    times = [1000 * outcome.seconds for outcome in outcomes]
    percentiles = statistics.quantiles(times, n=100, method="inclusive")
    errors = [line for line in log.splitlines() if " ERROR " in line or "locked" in line]
    early, late = memory
    figures = {
        "outcomes": ", ".join(f"{count:,} {status}" for status, count in statuses.items()),
        "results a search, median": statistics.median(outcome.documents for outcome in outcomes),
        "searches a second": f"{len(outcomes) / seconds:.1f}",
        "ms: p50, p95, p99, most": ", ".join(
            f"{value:.0f}" for value in (*(percentiles[p - 1] for p in (50, 95, 99)), max(times))
        ),
        "taken from the killed worker": log.count(" requeued"),
        "MiB (server, workers) at 1/4": early,
        "MiB at the end": late,
        "errors in the log": len(errors),
    }
    for name, figure in figures.items():
        click.echo(f"  {name:30} {figure}")
    for line in errors[:5]:
        click.echo(f"  {line}")
    is_flat = sum(late) <= (1 + ALLOWED_GROWTH) * sum(early)
    passed = statuses["done"] == len(outcomes) and not errors and is_flat
    click.echo(f"  {'passed' if passed else 'FAILED'}")
    return passed


if __name__ == "__main__":
    main()

"""Real processes are killed, stopped and starved, and every accepted search still ends."""

import resource
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.support.needs import need
from tests.support.servers import eventually
from tests.support.site import Site, children
from tests.support.topics import DOCS

PATIENT = {"SEARCHCLUST_SOURCE_TIMEOUT": 120}
QUICK_TO_NOTICE = {"SEARCHCLUST_WORKER_TIMEOUT": 3}
LONG_LIST = {"docs": DOCS * 200, "query": "jaguar"}


@pytest.fixture(scope="module")
def site(source, tmp_path_factory):
    with Site(tmp_path_factory.mktemp("faults") / "home", **PATIENT, **source.settings) as running:
        yield running.serve()


def is_complete(site, search_id):
    answer = site.finished(search_id)
    return answer["status"] == "done" and len(answer["documents"]) == 100


def test_the_count_so_far_is_shown_while_a_later_page_is_awaited(site, source):
    search_id = source.hold(site, "slow")
    eventually(lambda: site.search(search_id)["count"] == 27)
    assert site.search(search_id)["stage"] == "fetching"
    source.gate.set()
    assert is_complete(site, search_id)


def test_identical_searches_in_flight_share_one_fetch(site, source):
    started = [source.hold(site, "held together")]
    started += [site.start_search("held together", method=name) for name in ("lingo", "stc")]
    source.gate.set()
    assert all(is_complete(site, search_id) for search_id in started)
    assert [site.search(search_id)["method"] for search_id in started[1:]] == ["lingo", "stc"]
    assert len(set(started)) == 3 and source.fetches("held together") == 1


def test_a_worker_killed_mid_task_is_replaced_and_the_search_finishes(site, source):
    search_id = source.hold(site, "held and killed")
    assert site.search(search_id)["status"] == "running"
    children(site.server)[0].kill()
    source.gate.set()
    assert is_complete(site, search_id) and source.fetches("held and killed") == 2


def test_a_long_list_holds_up_nobody(site):
    with ThreadPoolExecutor() as pool:
        reply = pool.submit(site.post, "/api/cluster", json=LONG_LIST)
        process = process_of_long_list(site)
        process.suspend()
        try:
            assert is_complete(site, site.start_search("plain"))
            assert site.post("/api/cluster", json={"docs": DOCS}).status_code == 200
            assert not reply.done()
        finally:
            process.resume()
    result = reply.result().json()
    placed = {doc for folder in result["clusters"] for doc in folder["docs"]}
    assert placed | set(result["other"]) == set(range(len(LONG_LIST["docs"])))
    eventually(lambda: not process.is_running())


def test_a_long_list_that_the_kernel_kills_fails_alone(site):
    worker = children(site.server)[0]
    with ThreadPoolExecutor() as pool:
        reply = pool.submit(site.post, "/api/cluster", json=LONG_LIST)
        process_of_long_list(site).kill()
    assert reply.result().status_code == 503 and "memory" in reply.result().json()["error"]
    assert worker.is_running()


def process_of_long_list(site):
    def running():
        return [each for each in children(site.server) if "searchclust.long_list" in each.cmdline()]

    return eventually(running, errors=psutil.Error)[0]


def test_a_server_killed_and_started_again_finishes_what_it_accepted(site, source):
    search_id = source.hold(site, "held through a crash")
    (worker,) = children(site.server)
    site.server.kill()
    assert not psutil.wait_procs([worker], timeout=30)[1], "the worker outlived its server"
    source.gate.set()
    assert is_complete(site.serve(), search_id)


def test_without_a_worker_searches_fail_with_the_reason_until_one_comes(start_site, source):
    site = start_site(workers=0, **QUICK_TO_NOTICE, **source.settings)
    health = site.get("/healthz")
    assert health.status_code == 503
    assert health.json() == {"status": "down", "database": True, "broker": True, "workers": 0}
    assert "No worker" in site.finished(site.start_search("plain"))["error"]
    refusal = site.post("/api/cluster", json={"docs": DOCS})
    assert refusal.status_code == 503 and "No worker" in refusal.json()["error"]

    worker = site.add_worker()
    assert site.get("/healthz").status_code == 200
    assert is_complete(site, site.start_search("plain"))
    worker.terminate()
    assert worker.wait(30) == 0 and site.health()["workers"] == 0


STUCK_WORKER = """
import threading, clustering
from searchclust import sources, startup, worker
startup.start_django()
{step} = lambda *_, **__: threading.Event().wait()
worker.work()
"""


@pytest.mark.parametrize("step", ["clustering.run", "sources.fetch"])
def test_a_task_that_never_ends_fails_at_its_time_limit_and_ends_its_worker(start_site, step):
    site = start_site(workers=0, SEARCHCLUST_TASK_TIMEOUT=1, **QUICK_TO_NOTICE)
    program = STUCK_WORKER.format(step=step)
    worker = subprocess.Popen([sys.executable, "-c", program], env=site.environment)
    site.processes.append(worker)
    search_id = site.await_workers(1).start_search("java", source="examples")
    assert "limit of 1 seconds" in site.finished(search_id)["error"]
    assert worker.wait(30) == 1


def test_a_full_disk_is_reported_and_loses_nothing(start_site, source):
    need(hasattr(psutil.Process, "rlimit"), "Linux, to stop a running process from writing")
    site = start_site(**QUICK_TO_NOTICE, **PATIENT, **source.settings)
    earlier = site.finished(site.start_search("plain"))
    in_flight = source.hold(site, "held on a full disk")

    def allow_files_of(size):
        for process in (psutil.Process(site.server.pid), *children(site.server)):
            process.rlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    allow_files_of(0)
    source.gate.set()
    refusal = site.post("/api/searches", json={"query": "plain"})
    assert refusal.status_code == 503 and "disk is full" in refusal.json()["error"]
    assert site.finished(in_flight)["status"] == "failed"
    assert site.get("/healthz").status_code == 503
    assert site.search(earlier["id"]) == earlier

    allow_files_of(resource.RLIM_INFINITY)
    assert is_complete(site.await_workers(1), site.start_search("plain"))
    assert site.finished(in_flight)["status"] in ("done", "failed")

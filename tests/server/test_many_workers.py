"""The department's set-up: Redis, PostgreSQL and workers started apart from the server."""

import pytest

from tests.support.needs import need
from tests.support.servers import Redis, eventually
from tests.support.site import Site
from tests.support.topics import DOCS


@pytest.fixture(scope="module")
def redis():
    need(Redis.program, "redis-server")
    with Redis() as server:
        yield server


@pytest.fixture(scope="module")
def site(source, redis, postgres_server, tmp_path_factory):
    """Server and worker start at the same moment, on an empty database."""
    settings = {
        "REDIS_URL": redis.url,
        "DATABASE_URL": postgres_server.new_database(),
        "SEARCHCLUST_SOURCE_TIMEOUT": 120,
        "SEARCHCLUST_WORKER_TIMEOUT": 4,
    }
    with Site(tmp_path_factory.mktemp("many") / "home", **settings, **source.settings) as running:
        running.worker = running.launch("worker")
        yield running.serve(workers=0).await_workers(1)


def is_done(site, search_id):
    return site.finished(search_id)["status"] == "done"


def test_odd_characters_are_stored_and_a_search_can_be_deleted(site):
    search_id = site.start_search("plain \x00 苹果 \U0001f34e")
    assert site.finished(search_id)["query"] == "plain   苹果 \U0001f34e"
    odd = [{"title": "a\x00b \ud83d"}, *DOCS * 150]
    assert site.post("/api/cluster", json={"docs": odd}).status_code == 200
    assert site.session.delete(f"{site.url}/api/searches/{search_id}").status_code == 204
    assert site.get(f"/api/searches/{search_id}").status_code == 404


def test_another_worker_finishes_the_searches_of_one_that_is_killed(site, source):
    started = [source.hold(site, "held by the first"), site.start_search("held by the first")]
    doomed, site.worker = site.worker, site.add_worker()
    doomed.kill()
    source.gate.set()
    assert all(is_done(site, search_id) for search_id in started)
    assert source.fetches("held by the first") == 2
    assert site.health()["workers"] == 1


def test_searches_outlive_a_restart_of_redis(site, source, redis):
    before = source.hold(site, "held over a restart")
    redis.stop()
    during = site.start_search("plain")
    health = site.get("/healthz")
    redis.start()
    source.gate.set()
    assert health.status_code == 503 and health.json()["broker"] is False
    assert is_done(site, before) and is_done(site, during)
    assert site.post("/api/cluster", json={"docs": DOCS}).status_code == 200


def test_the_site_says_that_its_database_is_down_and_recovers(site, postgres_server):
    earlier = site.start_search("plain")
    assert is_done(site, earlier)
    postgres_server.stop()
    try:
        health = site.get("/healthz")
    finally:
        postgres_server.start()
    assert health.status_code == 503 and health.json()["database"] is False
    eventually(lambda: site.get("/healthz").ok)
    assert is_done(site, earlier) and is_done(site, site.start_search("plain"))


def test_with_login_a_database_that_is_down_is_a_503_too(start_site, postgres_server):
    login = {"ACCESS": "login", "ALLOWED_HOSTS": "localhost", "HTTPS": "false", "WORKER_TIMEOUT": 1}
    settings = {f"SEARCHCLUST_{name}": value for name, value in login.items()}
    site = start_site(workers=0, DATABASE_URL=postgres_server.new_database(), **settings)
    postgres_server.stop()
    try:
        page = site.get("/", cookies={"sessionid": "a" * 32})
        reply = site.get("/api/methods", headers={"Authorization": "Bearer sc_a"})
    finally:
        postgres_server.start()
    assert page.status_code == 503 and "database cannot be reached" in page.text
    assert reply.status_code == 503 and reply.json()["code"] == "storage"

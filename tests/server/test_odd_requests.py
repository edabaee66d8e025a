"""Every part of the site on PostgreSQL, which refuses more than SQLite, behind the real server."""

import json
import re
import socket

import pytest

from searchclust.formats import WRITERS
from tests.support.site import Site
from tests.support.topics import DOCS

ODD_TEXT = "a\x00b\ud83d"


@pytest.fixture(scope="module")
def site(postgres_server, tmp_path_factory):
    home = tmp_path_factory.mktemp("odd") / "home"
    with Site(home, DATABASE_URL=postgres_server.new_database()) as running:
        running.serve().get("/upload")
        running.session.headers["X-CSRFToken"] = running.session.cookies["csrftoken"]
        yield running
        assert "ERROR" not in running.log


def path_of(site, reply):
    assert reply.status_code == 200, reply.text
    return reply.url.removeprefix(site.url).partition("?")[0]


def odd_list():
    document = {"title": ODD_TEXT, "url": ODD_TEXT, ODD_TEXT: ODD_TEXT, "topics": [ODD_TEXT]}
    about = dict.fromkeys(("id", "query", "judged"), ODD_TEXT)
    docs = [document, *({**doc, "topics": []} for doc in DOCS)]
    return {"file": ("odd.jsonl", json.dumps({**about, "subtopics": {}, "docs": docs}))}


def test_an_upload_with_odd_text_is_shown_edited_judged_and_deleted(site):
    preview = path_of(site, site.post("/upload", files=odd_list()))
    page = path_of(site, site.post(preview, data={"query": "jaguar\x00"}))
    search_id = page.removeprefix("/s/")
    assert site.finished(search_id)["clusters"]
    assert (
        "re\x00named"
        in site.post(f"{page}/change", data={"at": "folder=0", "rename": "re\x00named"}).text
    )
    exports = (f"/export/{name}" for name in WRITERS)
    for part in ("/documents", "/map", "/progress?grouping=%00", *exports):
        path_of(site, site.get(page + part))

    judging = path_of(site, site.post(f"/compare/{search_id}/begin")).removesuffix("judge/")
    change = {"names": {"1": "one\x00"}, "topics": {"0": ["1"]}}
    assert site.post(f"{judging}save", data={"change": json.dumps(change)}).status_code == 204
    assert site.get(f"{judging}gold.jsonl").json()["subtopics"] == change["names"]
    path_of(site, site.get(judging))

    site.post(f"{page}/change", data={"delete": ""})
    assert [site.get(path).status_code for path in (page, preview, judging)] == [404, 404, 200]


def test_a_gold_file_with_odd_text_is_opened_and_deleted(site):
    opened = site.post("/compare/open/", files=odd_list())
    file = path_of(site, opened)
    path_of(site, site.get(re.search(r'"(/compare/\w{22}/)', opened.text)[1]))
    assert len(site.get(f"{file}gold.jsonl").json()["docs"]) == len(DOCS) + 1
    site.post(f"{file}delete")
    assert site.get(file).status_code == 404


@pytest.mark.parametrize(
    "headers",
    [
        {"Content-Type": "application/x-www-form-urlencoded; charset=latin-1"},
        {"Content-Type": "multipart/form-data"},
        {"Content-Type": "application/json; charset=hex"},
        {"Content-Type": "text/plain; charset=unicode_escape"},
        {"Content-Type": "a; charset*=x'y'%41"},
        {"Accept": "a; b*=x'y'%41"},
        {"Cookie": "searchclust_owner=中".encode()},
        {"Cookie": r'sessionid="aaaaaaaa\000"'},
    ],
)
def test_an_odd_header_changes_no_answer(site, headers):
    bodies = {
        "/api/cluster": {"docs": DOCS},
        "/service/cluster?template=lingo": {"documents": DOCS},
    }
    for path, body in bodies.items():
        assert site.post(path, data=json.dumps(body), headers=headers).json()["clusters"]
    assert site.get("/compare/words/?a=%5Cud800", headers=headers).status_code == 200
    for token in ({}, {"X-CSRFToken": ""}):
        assert site.post("/upload", data="x", headers=headers | token).status_code in (400, 403)


def test_a_reply_to_head_has_no_body_to_spoil_the_connections_next_reply(site):
    with socket.create_connection(("127.0.0.1", site.port), timeout=30) as connection:
        connection.sendall(b"HEAD / HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
        head, _, body = connection.makefile("rb").read().partition(b"\r\n\r\n")
    assert head.startswith(b"HTTP/1.1 200") and b"Content-Length" in head and not body

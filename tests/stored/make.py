"""Adds a small database made by this version, for later versions to keep opening.

python -m tests.stored.make

All its content is invented. Beside it goes what the site showed, which the test compares.
"""

import json
import sqlite3
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from tests.support.site import Site
from tests.support.topics import CHINESE

OWNER = {"searchclust_owner": "the-owner-of-the-stored-database"}
NEW_LABEL = "Renamed 文件夹"
USER = "analyst"


def main():
    target = Path(__file__).with_name(f"database-{version('searchclust')}.sqlite3")
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder) / "home") as site:
        site.session.cookies.update(OWNER)
        shown = fill(site.serve())
        site.server.terminate()
        site.server.wait()
        target.unlink(missing_ok=True)
        with closing(sqlite3.connect(site.home / "searchclust.sqlite3")) as database:
            database.execute("PRAGMA page_size = 512")
            database.execute("VACUUM INTO ?", [str(target)])
    text = json.dumps(shown, ensure_ascii=False)
    target.with_suffix(".json").write_text(f"{text}\n", encoding="utf-8")


def fill(site):
    def submit(path, **fields):
        token = site.session.cookies["csrftoken"]
        reply = site.post(path, data={"csrfmiddlewaretoken": token, **fields})
        reply.raise_for_status()
        return reply.url.removeprefix(site.url).split("?")[0]

    site.get("/upload")
    pinned = site.start_search("jaguar", source="examples", count=12)
    site.finished(pinned)
    submit(f"/s/{pinned}/change", pin="on")

    uploaded = submit(submit("/upload", text=json.dumps(CHINESE)), query="苹果").split("/")[2]
    site.finished(uploaded)
    submit(f"/s/{uploaded}/change", at="folder=0", rename=NEW_LABEL)

    judged = submit(f"/compare/{uploaded}/begin").split("/")[2]
    change = {"names": {"1": "手机", "2": "水果"}, "topics": {0: ["1"], 4: ["2"]}}
    submit(f"/compare/{judged}/save", change=json.dumps(change))

    site.run("user", "add", USER, input="an invented pass phrase\n").check_returncode()
    return {
        "pinned": site.finished(pinned),
        "uploaded": site.finished(uploaded),
        "judged": site.get("/compare/judged.jsonl").json(),
        "token": site.run("user", "token", USER).stdout.strip(),
    }


if __name__ == "__main__":
    main()

"""A table of tiny data files, whose origins are all one server on loopback."""

import io
import os
import threading
import time
import zipfile
from collections import Counter
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from clustering.datafiles import DATA_FILES, Address, DataFile, HubModel, WheelMember
from searchclust import datafiles

WHEEL = "tiny-1.0-py3-none-any.whl"
ARTICLES = b'{"x": {"title": "C++ (language)", "extract": "A language."}}'


def digest(content):
    return sha256(content).hexdigest()


def wheel():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("tiny/articles.json", ARTICLES)
        metadata = "Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\nRequires-Dist: torch\n"
        archive.writestr("tiny-1.0.dist-info/METADATA", metadata)
        archive.writestr("tiny-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
    return content.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        origin = self.server
        origin.requests[self.path] += 1
        body = origin.files.get(self.path)
        if origin.fault == "silent":
            time.sleep(1)
        elif body is None or origin.fault == "gone":
            self.send_error(404)
        else:
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.send_header("Content-Length", str(len(body) + (origin.fault == "cut short")))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def origin(tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.handle_error = lambda *_: None
    url = f"http://127.0.0.1:{server.server_port}"
    server.requests, server.fault = Counter(), None
    server.files = {
        "/tree": b"tree",
        "/maker/model/resolve/abc/onnx/weights": b"weights",
        "/maker/model/resolve/abc/tokens": b"tokens",
        "/simple/tiny/": f'<a href="/{WHEEL}">{WHEEL}</a>'.encode(),
        f"/{WHEEL}": wheel(),
    }
    model = HubModel("maker/model", "abc"), {"onnx/weights": b"weights", "tokens": b"tokens"}
    member = WheelMember("tiny==1.0", digest(server.files[f"/{WHEEL}"]), "tiny/articles.json")
    table = {
        "hierarchy": (Address(f"{url}/tree"), {"tree.txt": b"tree"}),
        "english-model": model,
        "articles": (member, {"articles.json": ARTICLES}),
        "multilingual-model": model,
    }
    real = dict(DATA_FILES)
    DATA_FILES.clear()
    for name, (source, files) in table.items():
        checksums = {file: digest(content) for file, content in files.items()}
        on_request = real[name].on_request
        DATA_FILES[name] = DataFile(name, "For tests", "", 0.1, source, name, checksums, on_request)
    for name in ("PIP_EXTRA_INDEX_URL", "PIP_FIND_LINKS", "PIP_CONSTRAINT", "SEARCHCLUST_DATA_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("SEARCHCLUST_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_INDEX_URL", f"{url}/simple")
    monkeypatch.setenv("PIP_NO_CACHE_DIR", "1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    template = url + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    # These files are not the real ones, so there is nothing to compile.
    monkeypatch.setattr(datafiles, "compile_tables", lambda: None)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()
    DATA_FILES.clear()
    DATA_FILES.update(real)

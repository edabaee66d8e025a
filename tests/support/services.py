"""Stand-ins for the search services: one loopback server, and the replies that each one sends."""

import json
import threading
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

KEY = "secret-key-7f3a"


class Hit(NamedTuple):
    number: int
    title: str
    snippet: str
    url: str


def hits(count):
    return [
        Hit(n, f"Result {n}", f"苹果 & <vector> number {n}", f"https://example.org/{n}")
        for n in range(1, count + 1)
    ]


@dataclass
class Call:
    path: str
    fields: dict
    headers: dict
    time: float


class StandIn(ThreadingHTTPServer):
    """`answer(call)` gives a reply's body, or a function that writes the whole reply itself."""

    request_queue_size = 64

    def __init__(self, answer=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answer, self.calls = answer, []
        self.closing, self.hung_up = threading.Event(), threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        fields = (
            json.loads(body) if body.startswith("{") else dict(parse_qsl(body or address.query))
        )
        call = Call(address.path, fields, dict(self.headers), time.monotonic())
        self.server.calls.append(call)
        reply = self.server.answer(call)
        try:
            (reply if callable(reply) else status(200, reply))(self)
        except ConnectionError:
            self.server.hung_up.set()

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


def status(code, body="", **headers):
    def send(handler):
        data = json.dumps(body) if isinstance(body, dict | list) else body
        data = data if isinstance(data, bytes) else data.encode()
        handler.send_response(code)
        for name, value in {"Content_Length": len(data), **headers}.items():
            handler.send_header(name.replace("_", "-"), str(value))
        handler.end_headers()
        handler.wfile.write(data)

    return send


def hang(handler):
    handler.server.closing.wait()


def drip(start):
    def send(handler):
        handler.wfile.write(start)
        while not handler.server.closing.wait(0.02):
            handler.wfile.write(b" ")

    return send


drip_headers = drip(b"HTTP/1.0 200 OK\r\nX-Padding: ")
drip_body = drip(b"HTTP/1.0 200 OK\r\n\r\n")


def endless(head=b"HTTP/1.0 200 OK", packed=False):
    def send(handler):
        packer = zlib.compressobj(1, wbits=31)
        handler.wfile.write(head + b"\r\nContent-Encoding: gzip" * packed + b"\r\n\r\n")
        block = b" " * 2**20
        with suppress(ConnectionError):
            for _ in range(200):
                packing = packed and packer.compress(block) + packer.flush(zlib.Z_SYNC_FLUSH)
                handler.wfile.write(packing or block)

    return send


def _marked(hit, tag):
    return escape(hit.snippet).replace("number", f"<{tag}>number</{tag.split()[0]}>")


def _page(found, start, size):
    return found[int(start) : int(start) + int(size)]


def wikipedia(call, found):
    start, size = int(call.fields["sroffset"]), int(call.fields["srlimit"])
    assert call.path == "/w/api.php" and size <= 500
    search = [
        {"ns": 0, "title": hit.title, "snippet": _marked(hit, 'span class="searchmatch"')}
        for hit in _page(found, start, size)
    ]
    more = {"continue": {"sroffset": start + size}} if start + size < len(found) else {}
    return {**more, "query": {"searchinfo": {"totalhits": len(found)}, "search": search}}


def searxng(call, found):
    assert call.path == "/search" and call.fields["format"] == "json"
    page = _page(found, (int(call.fields["pageno"]) - 1) * 27, 27)
    results = [{"title": hit.title, "content": hit.snippet, "url": hit.url} for hit in page]
    return {"results": results, "unresponsive_engines": []}


def brave(call, found):
    size, number = int(call.fields["count"]), int(call.fields["offset"])
    assert call.path == "/res/v1/web/search" and size <= 20 and number <= 9
    results = [
        {"title": hit.title, "description": _marked(hit, "strong"), "url": hit.url}
        for hit in _page(found, number * size, size)
    ]
    query = {"more_results_available": (number + 1) * size < len(found)}
    return {"type": "search", "query": query, **({"web": {"results": results}} if results else {})}


def bocha(call, found):
    assert call.path == "/v1/web-search" and call.fields["count"] <= 50
    value = [
        {"id": None, "name": hit.title, "snippet": hit.snippet, "url": hit.url}
        for hit in found[: call.fields["count"]]
    ]
    return {"code": 200, "msg": None, "data": {"webPages": {"value": value} if value else None}}


def baidu(call, found):
    size = call.fields["resource_type_filter"][0]["top_k"]
    assert call.path == "/v2/ai_search/web_search" and size <= 50
    references = [
        {"type": "web", "title": hit.title, "content": f"\4{hit.snippet}\5", "url": hit.url}
        for hit in found[:size]
    ]
    video = {"type": "video", "title": "A film", "url": "https://example.org/film"}
    return {"request_id": "1", **({"references": [video, *references]} if references else {})}


def pubmed(call, found):
    if call.path == "/esearch.fcgi":
        ids = [str(hit.number) for hit in found[: int(call.fields["retmax"])]]
        return {"esearchresult": {"count": str(len(found)), "idlist": ids}}
    asked = call.fields["id"].split(",")
    articles = "".join(
        f"<PubmedArticle><MedlineCitation><PMID>{hit.number}</PMID><Article>"
        f"<ArticleTitle>{hit.title}</ArticleTitle><Abstract>"
        f"<AbstractText>{_marked(hit, 'i')}</AbstractText></Abstract>"
        "</Article></MedlineCitation></PubmedArticle>"
        for hit in reversed(found)
        if str(hit.number) in asked
    )
    doctype = '<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle//EN" "pubmed.dtd">'
    return f"{doctype}<PubmedArticleSet>{articles}</PubmedArticleSet>"


def openalex(call, found):
    size = int(call.fields["per_page"])
    assert call.path == "/works" and size <= 100
    results = [
        {
            "id": hit.url,
            "doi": None,
            "title": hit.title,
            "abstract_inverted_index": {
                w: [at] for at, w in [*enumerate(hit.snippet.split())][::-1]
            },
        }
        for hit in _page(found, (int(call.fields["page"]) - 1) * size, size)
    ]
    return {"meta": {"count": len(found)}, "results": results}


def arxiv(call, found):
    assert call.path == "/api/query"
    entries = "".join(
        f"<entry><id>{hit.url}</id><title>{hit.title.replace(' ', '&#10;  ')}</title>"
        f"<summary>{escape(hit.snippet)}</summary></entry>"
        for hit in _page(found, call.fields["start"], call.fields["max_results"])
    )
    return (
        '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:o="http://a9.com/-/spec/opensearch/1.1/">'
        f"<o:totalResults>{len(found)}</o:totalResults>{entries}</feed>"
    )


def elasticsearch(call, found):
    assert call.path == "/_search" and call.fields["highlight"]["encoder"] == "html"
    listed = [
        {
            "_source": {"title": hit.title, "url": hit.url},
            "highlight": {"body": [_marked(hit, "em")]},
        }
        for hit in found[: call.fields["size"]]
    ]
    total = {"value": len(found), "relation": "eq"}
    return {"timed_out": False, "_shards": {"failed": 0}, "hits": {"total": total, "hits": listed}}


def solr(call, found):
    assert call.path == "/select" and call.fields["uf"] == "-*"
    docs = [
        {"title": [hit.title], "body": [hit.snippet], "url": hit.url}
        for hit in found[: int(call.fields["rows"])]
    ]
    return {"responseHeader": {"status": 0}, "response": {"numFound": len(found), "docs": docs}}


def web(call, found):
    """The pages that ddgs scrapes. Each engine has a third of the results, ten to a page."""
    if "duckduckgo" in call.path:
        share, number = 0, (int(call.fields.get("s", -5)) + 5) // 15
        item = '<div class="result__body"><h2>{title}</h2><a href="{url}">{text}</a></div>'
    elif "startpage" in call.path:
        share, number = 1, int(call.fields.get("page", 1)) - 1
        item = '<div class="result css-1"><a href="{url}"><h2>{title}</h2></a><p>{text}</p></div>'
    else:
        share, number = 2, (int(call.fields.get("b", 1)) - 1) // 7
        item = (
            '<div><div class="compTitle"><a href="{url}"><h3>{title}</h3></a></div>'
            "<div>{text}</div></div>"
        )
    items = "".join(
        item.format(title=hit.title, url=hit.url, text=escape(hit.snippet))
        for hit in _page(found[share::3], number * 10, 10)
    )
    return status(
        200, f"<html><body>{items}</body></html>", Content_Type="text/html; charset=utf-8"
    )


SERVICES = {
    service.__name__: service
    for service in (
        *(web, wikipedia, searxng, brave, bocha, baidu),
        *(pubmed, openalex, arxiv, elasticsearch, solr),
    )
}

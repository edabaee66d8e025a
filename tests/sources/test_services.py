"""What is particular to each service."""

import re

import pytest

from searchclust.sources import SourceError, fetch
from tests.support.services import KEY, Hit, arxiv, status

ARXIV_ERROR = Hit(1, "Error", "bad query", "http://arxiv.org/api/errors#bad")


@pytest.mark.parametrize(
    ("name", "reply", "code"),
    [
        ("searxng", status(403), "json_disabled"),
        ("searxng", {"results": [], "unresponsive_engines": [["a", "CAPTCHA"]]}, "incomplete"),
        ("brave", status(422, {"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}), "refused"),
        ("brave", status(422, {"error": {"code": "VALIDATION"}}), "rejected"),
        ("brave", status(429, {"error": {"code": "QUOTA_LIMITED"}}), "quota"),
        ("bocha", status(403, {"code": "403"}), "quota"),
        ("bocha", {"code": "401", "message": "Invalid API KEY"}, "refused"),
        ("baidu", {"requestId": "1", "code": 216003}, "refused"),
        ("baidu", {"requestId": "1", "code": "InvalidArgument"}, "rejected"),
        ("wikipedia", {"error": {"code": "cirrussearch-too-busy-error"}}, "rate_limited"),
        ("wikipedia", {"error": {"code": "nosrsearch"}}, "rejected"),
        ("pubmed", {"esearchresult": {"ERROR": "Invalid query"}}, "rejected"),
        ("pubmed", status(400, {"error": "API key invalid", "api-key": KEY}), "refused"),
        ("openalex", status(403), "rate_limited"),
        ("openalex", status(429), "quota"),
        ("elasticsearch", {"timed_out": True, "hits": {"hits": []}}, "incomplete"),
        ("solr", status(404, "<html>Not Found</html>"), "wrong_address"),
    ],
)
def test_each_services_own_way_of_failing_is_understood(name, reply, code, serve):
    serve(name).answer = lambda call: reply
    with pytest.raises(SourceError) as raised:
        fetch(name, "jaguar")
    assert raised.value.code == code


def test_an_arxiv_error_is_not_taken_for_a_paper(serve):
    serve("arxiv").answer = lambda call: arxiv(call, [ARXIV_ERROR])
    with pytest.raises(SourceError, match="did not accept"):
        fetch("arxiv", "jaguar")


@pytest.mark.parametrize(
    ("name", "options", "sent"),
    [
        ("searxng", {}, {"language": "zh-CN", "safesearch": "1"}),
        ("searxng", {"region": "gb", "period": "day"}, {"language": "en-GB", "time_range": "day"}),
        ("brave", {}, {"search_lang": "zh-hans", "country": "CN", "safesearch": "moderate"}),
        (
            "brave",
            {"region": "tw", "period": "year"},
            {"search_lang": "zh-hant", "freshness": "py"},
        ),
        ("bocha", {"period": "week"}, {"freshness": "oneWeek"}),
        ("baidu", {"period": "month"}, {"search_recency_filter": "month"}),
        ("pubmed", {"period": "week"}, {"reldate": "7", "sort": "relevance", "api_key": KEY}),
        ("openalex", {"region": "cn"}, {"search": "苹果", "api_key": KEY}),
    ],
)
def test_options_are_sent_in_each_services_terms(name, options, sent, serve):
    server = serve(name, 1)
    fetch(name, "苹果", options=options)
    assert server.calls[0].fields.items() >= sent.items()


@pytest.mark.parametrize(
    ("name", "header", "value"),
    [
        ("brave", "X-Subscription-Token", KEY),
        ("bocha", "Authorization", f"Bearer {KEY}"),
        ("baidu", "Authorization", f"Bearer {KEY}"),
        ("elasticsearch", "Authorization", f"ApiKey {KEY}"),
    ],
)
def test_the_key_is_sent_where_the_service_looks_for_it(name, header, value, serve):
    server = serve(name, 1)
    fetch(name, "jaguar")
    assert server.calls[0].headers[header] == value


def test_arxiv_gets_every_telling_word_and_the_dates(serve):
    server = serve("arxiv", 1)
    fetch("arxiv", "Shape of (dark matter", options={"period": "month"})
    pattern = r"all:shape AND all:dark AND all:matter AND submittedDate:\[\d{12} TO \d{12}\]"
    assert re.fullmatch(pattern, server.calls[0].fields["search_query"])


@pytest.mark.parametrize(
    ("query", "options", "edition"),
    [("apple", {}, "en"), ("iPhone 手機", {}, "zh"), ("apple", {"edition": "zh"}, "zh")],
)
def test_wikipedias_edition_goes_by_the_query(query, options, edition, serve, monkeypatch):
    server = serve("wikipedia")
    monkeypatch.setenv("SEARCHCLUST_WIKIPEDIA_URL", server.url + "/{edition}")
    server.answer = lambda call: {"query": {"search": [{"title": "Who? & 苹"}]}}
    (found,) = fetch("wikipedia", query, options=options).documents
    assert server.calls[0].path == f"/{edition}/w/api.php"
    assert found.url == f"https://{edition}.wikipedia.org/wiki/Who%3F_%26_%E8%8B%B9"


@pytest.mark.parametrize(
    ("name", "longest", "more", "limit"),
    [
        ("baidu", "a" * 72, "a", "72 characters"),
        ("baidu", "苹" * 36, "a", "72 characters, and a Chinese one counts as two"),
        ("brave", "a" * 400, "a", "400 characters"),
        ("brave", "cat " * 50, "cat", "50 words"),
        ("wikipedia", "苹" * 300, "a", "300 characters"),
    ],
    ids=["letters", "chinese", "characters", "words", "wikipedia"],
)
def test_a_query_over_a_services_limit_is_not_sent(name, longest, more, limit, serve):
    server = serve(name, 1)
    with pytest.raises(SourceError, match=f"at most {limit}"):
        fetch(name, longest + more)
    assert server.calls == []
    assert fetch(name, longest).outcome == "complete"


def test_pubmed_reads_books_and_abstracts_in_parts_and_misses_no_record_silently(serve):
    records = """<PubmedArticleSet>
        <PubmedBookArticle><BookDocument><PMID>2</PMID>
        <Book><BookTitle>A book</BookTitle></Book></BookDocument></PubmedBookArticle>
        <PubmedArticle><MedlineCitation><PMID>1</PMID><Article>
        <ArticleTitle>Diet of <i>Panthera</i> cubs</ArticleTitle><Abstract>
        <AbstractText Label="AIM">One.</AbstractText><AbstractText>Two.</AbstractText>
        </Abstract></Article></MedlineCitation></PubmedArticle></PubmedArticleSet>"""
    server = serve("pubmed", 3)
    normal = server.answer
    server.answer = lambda call: records if "efetch" in call.path else normal(call)
    results = fetch("pubmed", "jaguar")
    texts = [found[:2] for found in results.documents]
    assert texts == [("Diet of Panthera cubs", "One. Two."), ("A book", "")]
    assert results.outcome == "partial"


def test_elasticsearch_takes_the_operators_fields_nested_or_listed(serve, monkeypatch):
    monkeypatch.setenv("SEARCHCLUST_ELASTICSEARCH_TITLE_FIELD", "meta.name")
    server = serve("elasticsearch")
    links = ["https://example.org/a", "https://example.org/b"]
    hit = {"_source": {"meta": {"name": ["Big", "cat"]}, "url": links}}
    server.answer = lambda call: {"hits": {"total": 7, "hits": [hit]}}
    results = fetch("elasticsearch", "jaguar")
    assert (results.documents, results.total) == ([("Big cat", "", links[0])], 7)
    assert server.calls[0].fields["query"]["multi_match"]["fields"] == ["meta.name^2", "body"]


def test_null_and_unstorable_fields_cost_no_other_result(serve):
    listed = [
        {"title": None, "content": "a\0b \ud800c", "url": None},
        {"title": None, "content": None},
        {"title": 1984, "content": {"odd": 1}, "url": "https://example.org/"},
    ]
    serve("searxng").answer = lambda call: {"results": listed}
    assert fetch("searxng", "jaguar").documents == [
        ("", "ab c", ""),
        ("1984", "", "https://example.org/"),
    ]

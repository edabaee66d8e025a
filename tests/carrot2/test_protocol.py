import json

import pytest
from django.test import Client
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from clustering import METHODS, InputError
from searchclust.carrot2.algorithms import ALGORITHMS, LANGUAGE_CODES, STOCK
from searchclust.carrot2.request_templates import SETTING, templates
from searchclust.sources import examples
from tests.support.topics import CHINESE, DOCS

pytestmark = pytest.mark.usefixtures("inline_worker")

JAGUAR = [{"title": d["title"], "text": d["snippet"]} for d in examples.load("jaguar")["docs"]]


def send(body, query=""):
    client = Client(enforce_csrf_checks=True)
    return client.post(f"/service/cluster{query}", body, content_type="text/json")


def ask(algorithm="Lingo", documents=DOCS, language="English", query="", **parameters):
    fields = {"algorithm": algorithm, "language": language, "documents": documents}
    return send(json.dumps({**fields, "parameters": parameters}), query)


def clusters(*arguments, **parameters):
    reply = ask(*arguments, **parameters)
    assert reply.status_code == 200, reply.content
    return reply.json()["clusters"]


def labels(*arguments, **parameters):
    return [label for found in clusters(*arguments, **parameters) for label in found["labels"]]


@pytest.fixture
def samples(shared):
    return shared / "peer" / "samples" / "dcs"


@pytest.fixture
def template_folder(tmp_path, monkeypatch):
    monkeypatch.setenv(SETTING, str(tmp_path))
    templates.cache_clear()
    yield tmp_path
    templates.cache_clear()


@pytest.mark.parametrize(
    "name",
    [
        "cluster-request",
        "cluster-request-dictionaries",
        "large.request",
        "multivalued-fields.request",
    ],
)
def test_carrot2s_sample_requests_get_replies_of_its_shape(samples, name):
    reply = send((samples / f"{name}.json").read_bytes())
    model = json.loads((samples / "cluster-response.json").read_text())["clusters"][0]
    assert reply["Content-Type"] == "application/json; charset=UTF-8"
    assert list(reply.json()) == ["clusters"] and reply.json()["clusters"]
    for found in reply.json()["clusters"]:
        assert [(k, type(v)) for k, v in found.items()] == [(k, type(v)) for k, v in model.items()]


def test_an_unknown_key_gets_carrot2s_error(samples):
    body = (samples / "extraUnusedAttr.request.json").read_text()
    model = json.loads((samples / "extraUnusedAttr.response.json").read_text())
    assert send(body).status_code == 400
    reply = send(body.replace("Dummy", "Lingo"))
    assert (reply.status_code, list(reply.json())) == (400, list(model))
    assert (reply.json()["type"], reply.json()["message"]) == (model["type"], model["message"])
    assert '\n  "type" : "BAD_REQUEST",\n' in reply.text


def test_the_list_has_all_that_carrot2s_has_and_chinese(client, samples):
    stock = json.loads((samples / "listDefaults.response.json").read_text())
    ours = client.get("/service/list/anything").json()
    assert ours["templates"] == stock["templates"]
    for name, languages in stock["algorithms"].items():
        assert {*languages, "Chinese-Simplified"} <= set(ours["algorithms"][name])
    assert {ALGORITHMS[name].method for name in ours["algorithms"]} == set(METHODS)


@pytest.mark.parametrize("algorithm", sorted(ALGORITHMS.keys() - {"deep"}))
def test_every_algorithm_puts_the_largest_cluster_first(algorithm):
    sizes = [len(found["documents"]) for found in clusters(algorithm, JAGUAR, queryHint="jaguar")]
    assert len(sizes) > 1 and sizes == sorted(sizes, reverse=True)


@pytest.mark.parametrize("language", LANGUAGE_CODES)
def test_every_listed_language_works(language):
    assert clusters(language=language)


@pytest.mark.parametrize("language", ["Chinese-Simplified", "Chinese-Traditional", "English"])
def test_chinese_is_cut_into_words(language):
    found = clusters("Lingo", CHINESE, language, queryHint="苹果")
    assert (["营养价值"], [3, 4]) in [(each["labels"], each["documents"]) for each in found]


def test_a_score_weight_of_one_orders_by_score():
    scores = [found["score"] for found in clusters("STC", JAGUAR, scoreWeight=1)]
    assert scores == sorted(scores, reverse=True)


def test_no_label_is_the_query_hint():
    assert "Luxury Cars" in labels()
    assert "Luxury Cars" not in labels(queryHint="luxury car")


def test_counts_are_honoured():
    assert len(JAGUAR) < 100
    assert len(clusters("Lingo", JAGUAR, desiredClusterCount=5.0)) == 4
    assert len(clusters("STC", JAGUAR, maxClusters=3)) == 3
    assert len(clusters("STC", JAGUAR, maxClusters=100_000)) > 15
    assert len(clusters("weighted", JAGUAR, max_folders=2)) == 2
    assigner = {"documentAssigner": {"minClusterSize": 5}}
    assert min(len(c["documents"]) for c in clusters("Lingo", JAGUAR, preprocessing=assigner)) >= 5


def test_k_means_has_single_word_labels_and_no_score():
    found = clusters("Bisecting K-Means", JAGUAR, clusterCount=4, labelCount=2)
    assert [(len(each["labels"]), each["score"]) for each in found] == [(2, None)] * 4
    assert not any(" " in label for each in found for label in each["labels"])


def test_every_field_is_clustered_whatever_its_name():
    documents = [{"id": doc["title"], "url": [doc["snippet"], ""], "x": []} for doc in DOCS]
    assert {"Luxury Cars", "Big Cats"} <= set(labels("Lingo", [*documents, {}]))


@pytest.mark.parametrize("algorithm", ["Lingo", "STC", "weighted"])
@pytest.mark.parametrize(
    "dictionaries",
    [
        {"labelFilters": [{"exact": ["Luxury Cars"]}]},
        {"labelFilters": [{"glob": ["* cars"]}]},
        {"labelFilters": [{"exact": None}, {"regexp": ["(?)^Lux"]}]},
        {"wordFilters": [{"exact": ["luxury"], "regexp": ["^cars?$"]}]},
    ],
)
def test_dictionaries_remove_words_and_labels(algorithm, dictionaries):
    assert "Luxury Cars" in labels(algorithm, queryHint="jaguar")
    left = labels(algorithm, queryHint="jaguar", dictionaries=dictionaries)
    assert "Luxury Cars" not in left and left


def test_documented_tuning_keys_are_accepted():
    assert clusters(
        clusterBuilder={"labelAssigner": {"@type": "SimpleLabelAssigner"}, "phraseLabelBoost": 2},
        preprocessing={
            "labelFilters": {"minLengthLabelFilter": {"enabled": False, "minLength": 3}}
        },
        matrixReducer={"factorizationFactory": {"factorizationQuality": "LOW"}},
        queryHint=None,
    )


@pytest.mark.parametrize(
    ("algorithm", "parameters", "named"),
    [
        ("Lingo", {"desiredClusterCount": "5"}, "desiredClusterCount"),
        ("Lingo", {"desiredClusterCount": 5.5}, "desiredClusterCount"),
        ("Lingo", {"desiredClusterCount": 101}, "desiredClusterCount"),
        ("Lingo", {"scoreWeight": True}, "scoreWeight"),
        ("Lingo", {"preprocessing": {"colour": 1}}, "preprocessing.colour"),
        ("Lingo", {"preprocessing.wordDfThreshold": 1}, "preprocessing.wordDfThreshold"),
        ("Lingo", {"matrixBuilder": {"termWeighting": {"@type": "Magic"}}}, "@type"),
        ("Lingo", {"dictionaries": {"wordFilters": {"exact": ["a"]}}}, "wordFilters"),
        ("Lingo", {"dictionaries": {"wordFilters": [{"exact": "a"}]}}, "exact"),
        ("Lingo", {"dictionaries": {"wordFilters": [{"regexp": ["(a"]}]}}, "'(a'"),
        ("Lingo", {"dictionaries": {"wordFilters": [{"glob": ["a"] * 1001}]}}, "limit of 1,000"),
        ("STC", {"desiredClusterCount": 5}, "desiredClusterCount"),
        ("weighted", {"alpha": 7}, "alpha"),
    ],
)
def test_a_bad_parameter_is_refused_by_name(algorithm, parameters, named):
    reply = ask(algorithm, **parameters)
    assert (reply.status_code, reply.json()["type"]) == (400, "BAD_REQUEST")
    assert named in reply.json()["message"]


@pytest.mark.parametrize(
    ("body", "query", "named", "has_exception"),
    [
        ("{", "?template=none", "Template", False),
        ("", "", "not JSON", True),
        ("null", "", "body", True),
        ('{"query": "a"}', "", "query", True),
        ('{"documents": null}', "", "documents", True),
        ('{"documents": [null]}', "", "documents[0]", True),
        ('{"documents": [{"id": 1}]}', "", "documents[0].id", True),
        ('{"documents": [{"a": ["b", 1]}]}', "", "documents[0].a", True),
        ("{}", "", "Algorithm", False),
        ('{"algorithm": "lingo"}', "", "Algorithm", False),
        ('{"algorithm": "STC", "parameters": {"a": 1}}', "", "keys: a", True),
        ('{"algorithm": "STC"}', "", "Language", False),
        ('{"algorithm": "STC", "language": "english"}', "", "Language", False),
    ],
)
def test_errors_come_in_carrot2s_order_and_shape(body, query, named, has_exception):
    reply = send(body, query)
    assert reply.status_code == 400 and named in reply.json()["message"]
    assert (
        list(reply.json())
        == ["type", "message", "exception", "stacktrace"][: 2 + 2 * has_exception]
    )


def test_a_wrong_method_gets_405(client):
    assert client.get("/service/cluster").status_code == 405
    assert send("{}", "/anything?template=stc").json() == {"clusters": []}
    assert Client(enforce_csrf_checks=True).post("/service/list").status_code == 405


def test_comments_and_whatever_follows_the_body_are_ignored():
    documents = json.dumps([{"a": 'see // "big cats" /* here'}, *DOCS])
    body = f'/* "a [ */ {{ // it\'s "b\n "documents": {documents} /**/ }} and more'
    assert send(body, "?template=lingo").json()["clusters"] == clusters(
        "Lingo", json.loads(documents)
    )


@pytest.mark.parametrize(("value", "is_on"), [("", True), ("=YES", True), ("=1", False)])
def test_switches_add_indentation_and_timings(value, is_on):
    reply = ask(query=f"?indent{value}&serviceInfo{value}")
    assert ('"clusters" : [\n' in reply.text) == is_on
    timings = reply.json().get("serviceInfo", {})
    assert list(timings) == ["clusteringTimeMillis", "requestHandlingTimeMillis"] * is_on


def test_a_request_replaces_a_templates_parameters_by_top_level_key(template_folder, client):
    parameters = {"maxClusters": 2, "dictionaries": {"labelFilters": [{"regexp": ["Car"]}]}}
    template = {"algorithm": "STC", "language": "English", "parameters": parameters}
    (template_folder / "01 - two.json").write_text(json.dumps(template))
    (template_folder / "paid.json").write_text('{"algorithm": "Lingo3G"}')
    assert list(client.get("/service/list").json()["templates"])[-2:] == ["bkmeans", "two"]

    def under_template(**own):
        found = labels(None, DOCS, None, "?template=two", queryHint="jaguar", **own)
        return len(found), "Luxury Cars" in found

    assert under_template() == (2, False)
    assert under_template(dictionaries={}) == (2, True)


def test_a_broken_template_is_refused_by_its_file_name(template_folder):
    (template_folder / "bad.json").write_text('{"algorithm": "STC", "parameters": {"a": 1}}')
    with pytest.raises(InputError, match=r"bad\.json.*keys: a"):
        templates()


def values_for(rules):
    anything = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8)
    if isinstance(rules, dict):
        return st.fixed_dictionaries({}, optional={k: values_for(v) for k, v in rules.items()})
    if isinstance(rules, list):
        return st.lists(values_for(rules[0]), max_size=2)
    patterns = st.lists(st.text("a*+?\"'\\()[]{}1, \ud800中", max_size=8), max_size=3)
    return (st.sampled_from([0, 1, 2, 0.5, 5000, True]) | patterns | anything).map(
        lambda value: value if rules.accepts(value) or value == 0.5 else None
    )


@pytest.mark.parametrize("algorithm", STOCK)
@settings(max_examples=25, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_no_parameters_break_the_server(algorithm, data):
    parameters = data.draw(values_for(STOCK[algorithm].rules))
    assert ask(algorithm, **parameters).status_code in (200, 400)

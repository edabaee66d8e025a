import json
from statistics import geometric_mean, mean

import numpy as np
import pytest

import clustering
from clustering import Folder, Resources, metrics, semantics
from clustering.methods.fusion import tuned_beta
from clustering.methods.fusion.naming import name_classes
from tests.support.data import resources_with

NO_DATA = Resources()
VARIANTS = ("lingo", "cosine", "semantic", "weighted")
JAGUARS = [
    "Jaguar sedan engine review and dealer prices",
    "Used Jaguar sedan with a rebuilt engine",
    "Jaguar coupe dealer offers a sedan too",
    "The coupe has a supercharged engine",
    "Jaguar habitat in the rainforest",
    "Rainforest predator stalks its prey",
    "The predator needs prey and habitat",
    "Jaguar prey in the rainforest habitat",
    "Fender guitar pickups",
    "Vintage Fender guitar",
    "Atari console",
]
MARKET = [
    *("苹果丰收", "苹果涨价", "苹果上市"),
    *("香蕉成熟", "香蕉滞销", "香蕉进口"),
    *("火车晚点", "火车提速", "火车停运"),
]


@pytest.fixture(scope="module")
def data():
    return resources_with("glossary", "hierarchy", "english-model")


def gold_lists(shared, name):
    lines = (shared / "gold" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def members(result):
    return [folder.docs for folder in result.clusters]


def by_the_book(corpus, alpha, beta):
    """Single-Pass with nothing carried from step to step: each text is counted anew."""
    lingo = clustering.run(corpus, "lingo")
    items = members(lingo) + [[doc] for doc in lingo.other]
    telling = np.flatnonzero(corpus.document_frequency * ~corpus.vocabulary.is_weak)
    counts = corpus.counts.toarray()[:, telling].astype(int)
    alike = semantics.word_similarity(
        [corpus.vocabulary.words[term] for term in telling], corpus.resources
    )
    in_items = sum(counts[docs].any(axis=0) for docs in items)
    idf = np.log((len(items) + 1) / in_items) * (corpus.document_frequency[telling] > 1)

    def similarity(*texts):
        one, other = (counts[docs].mean(axis=0) * idf for docs in texts)
        cosine = one @ other / (np.linalg.norm(one) * np.linalg.norm(other) or 1)
        words = (np.arange(len(telling)).repeat(counts[docs].sum(axis=0)) for docs in texts)
        return alpha * semantics.text_similarity(alike, *words) + (1 - alpha) * cosine

    classes, closest = [], []
    for docs in items:
        found = [similarity(docs, others) for others in classes]
        closest.append(max(found, default=0))
        if closest[-1] > beta:
            classes[np.argmax(found)] = sorted({*docs, *classes[np.argmax(found)]})
        else:
            classes.append(docs)
    return classes, closest


@pytest.mark.parametrize("alpha", [0, 0.3, 1])
@pytest.mark.parametrize(("name", "size"), [("ambient", 22), ("thucnews_titles", 40)])
def test_the_pass_makes_the_classes_that_the_papers_formulas_do(shared, data, name, size, alpha):
    for gold in gold_lists(shared, name)[:3]:
        corpus = clustering.prepare(gold["docs"][:size], gold["query"], resources=data)
        told = clustering.run(corpus, "weighted", alpha=alpha, explain=True).explanation
        classes, closest = by_the_book(corpus, alpha, told["beta"])
        steps = {step["item"]: step for one in told["classes"] for step in one["steps"]}
        assert [one["docs"] for one in told["classes"]] == classes
        found = [steps[item]["similarity"] for item in range(len(steps))]
        assert found == pytest.approx(closest, abs=2e-4)


def test_fusion_joins_lingos_clusters_of_one_topic():
    result = clustering.cluster(JAGUARS, "jaguar", "cosine", resources=NO_DATA, label_overlap=1)
    assert sorted(members(result)) == [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9]]
    assert result.other == [10]


def test_nothing_merges_at_a_beta_of_one():
    corpus = clustering.prepare(JAGUARS * 2, "jaguar", resources=NO_DATA)
    fused = clustering.run(corpus, "cosine", beta=1)
    lingo = clustering.run(corpus, "lingo")
    assert members(fused) == members(lingo)


def test_apples_and_bananas_merge_through_fruit_but_not_by_the_cosine(data):
    corpus = clustering.prepare(MARKET, resources=data)
    options = {"norm_share": 1, "beta": 0.5}
    assert len(clustering.run(corpus, "cosine", **options).clusters) == 3
    result = clustering.run(corpus, "semantic", explain=True, **options)
    assert sorted(members(result)) == [[0, 1, 2, 3, 4, 5], [6, 7, 8]]
    (merge,) = (step for one in result.explanation["classes"] for step in one["steps"][1:])
    links = [({pair["word"], pair["match"]}, pair["via"]) for pair in merge["pairs"]]
    assert ({"苹果", "香蕉"}, "水果") in links


@pytest.mark.parametrize("name", ["ambient", "baike_senses"])
def test_the_explanation_accounts_for_every_item_and_changes_no_folder(shared, data, name):
    gold = gold_lists(shared, name)[0]
    corpus = clustering.prepare(gold["docs"], gold["query"], resources=data)
    plain, result = (clustering.run(corpus, "weighted", explain=flag) for flag in (False, True))
    assert (plain.clusters, plain.explanation) == (result.clusters, {})
    told = json.loads(json.dumps(result.explanation))
    placed = [step["item"] for one in told["classes"] for step in one["steps"]]
    assert sorted(placed) == list(range(len(told["items"])))
    kept = [one for one in told["classes"] if one["folder"] is not None]
    assert [(one["folder"], one["label"], one["docs"]) for one in kept] == [
        (number, folder.label, folder.docs) for number, folder in enumerate(result.clusters)
    ]
    for number, one in enumerate(told["classes"]):
        founding, *merges = one["steps"]
        docs = {doc for step in one["steps"] for doc in told["items"][step["item"]]["docs"]}
        assert sorted(docs) == one["docs"]
        assert founding["similarity"] <= told["beta"] and not founding["pairs"]
        for merge in merges:
            assert merge["nearest"] == number and merge["similarity"] >= told["beta"]
            shares = merge["cosine_share"] + merge["semantic_share"]
            assert shares == pytest.approx(merge["similarity"], abs=2e-4)
            assert all(pair["word"] != pair["match"] for pair in merge["pairs"])


@pytest.mark.parametrize(
    ("texts", "absent"), [(JAGUARS, "english-model"), (MARKET, "glossary")], ids=["en", "zh"]
)
def test_without_its_data_fusion_is_by_the_cosine_and_says_so(texts, absent):
    corpus = clustering.prepare(texts, resources=NO_DATA)
    cosine = clustering.run(corpus, "cosine")
    assert cosine.clusters and not cosine.missing
    for method in ("semantic", "weighted"):
        result = clustering.run(corpus, method, explain=True)
        assert result.clusters == cosine.clusters
        assert absent in result.missing and result.explanation["alpha"] == 0


def test_the_default_beta_rises_with_alpha_and_with_more_text_but_stays_under_one():
    assert tuned_beta("zh", 0) < tuned_beta("zh", 0.3) < tuned_beta("zh", 0.6) < tuned_beta("zh", 1)
    assert tuned_beta("en", 1, 10) == tuned_beta("en", 1) < tuned_beta("en", 1, 10**7) < 1
    assert tuned_beta("de", 1) == tuned_beta("en", 0)


def test_one_class_does_not_swallow_a_long_list_of_abstracts(shared, data):
    docs = [doc for gold in gold_lists(shared, "csl_abstracts") for doc in gold["docs"]][:1000]
    result = clustering.cluster(docs, method="weighted", resources=data)
    assert len(result.clusters) > 10 and len(result.other) < 200


class TestLabels:
    @pytest.fixture
    def corpus(self):
        return clustering.prepare(JAGUARS, "jaguar", resources=NO_DATA)

    def named(self, corpus, classes, clusters=(), gamma=0.5, max_folders=10):
        folders = [Folder(label, 1, docs) for label, docs in clusters]
        names = name_classes(corpus, classes, folders, gamma, 2, max_folders)
        return [(name.rule, name.label) for name in names]

    def test_a_class_keeps_the_label_of_the_cluster_that_it_overlaps_most(self, corpus):
        clusters = [("Few", [4, 5]), ("Most", [5, 6, 7])]
        assert self.named(corpus, [[4, 5, 6, 7]], clusters, gamma=0.4) == [("lingo", "Most")]

    def test_an_overlap_of_just_gamma_gives_way_to_a_phrase(self, corpus):
        assert self.named(corpus, [[8, 9]], [("Half", [8])]) == [("phrase", "Fender Guitar")]

    def test_the_phrase_is_the_one_of_highest_tfidf(self, corpus):
        assert self.named(corpus, [[5, 6]]) == [("phrase", "Predator")]

    def test_a_class_with_no_phrase_in_over_half_of_it_is_dropped(self, corpus):
        assert self.named(corpus, [[0, 1, 8, 9], [10]]) == [("no_phrase", ""), ("single", "")]

    def test_no_label_is_given_twice(self, corpus):
        names = self.named(corpus, [[4, 7], [5, 6, 7]], [("Prey", [4, 5, 6, 7])], gamma=0.2)
        assert names[1] == ("lingo", "Prey")
        assert names[0] in [("phrase", "Habitat"), ("phrase", "Rainforest")]

    def test_an_excluded_phrase_is_passed_over(self):
        corpus = clustering.prepare(JAGUARS, resources=NO_DATA, exclude_labels=["predator"])
        assert self.named(corpus, [[5, 6]]) == [("phrase", "Prey")]

    def test_classes_past_the_most_folders_are_dropped(self, corpus):
        assert self.named(corpus, [[5, 6], [8, 9]], max_folders=1)[1] == ("too_many", "")


@pytest.mark.parametrize("name", ["ambient", "baike_senses"])
def test_the_four_variants_give_different_folders(shared, data, name):
    gold = gold_lists(shared, name)[0]
    corpus = clustering.prepare(gold["docs"], gold["query"], resources=data)
    assert len({str(members(clustering.run(corpus, method))) for method in VARIANTS}) == 4


def test_weighted_beats_carrot2s_lingo_on_each_set_and_by_30_percent_in_all(shared, data):
    def ari(gold):
        result = clustering.cluster(gold["docs"], gold["query"], "weighted", resources=data)
        topics = [next(iter(doc["topics"]), None) for doc in gold["docs"]]
        return metrics.score(result.clusters, topics)["ari"]

    carrot2 = {"ambient": 0.355, "moresque": 0.181, "semeval2013": 0.106, "baike_senses": 0.165}
    ratios = [mean(map(ari, gold_lists(shared, name))) / peer for name, peer in carrot2.items()]
    assert min(ratios) > 1 and geometric_mean(ratios) > 1.3

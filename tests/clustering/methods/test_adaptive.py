import json
import random
import subprocess
import sys

import numpy as np
import pytest

import clustering
from clustering import MissingResourceError, Resources
from searchclust.sources import examples
from tests.support.data import resources_with


def outline(folders, names):
    return [
        (folder.label, sorted(names[doc] for doc in folder.docs), outline(folder.clusters, names))
        for folder in folders
    ]


def read_lists(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def assert_order_is_ignored(documents, query, **options):
    order = random.Random(1).sample(range(len(documents)), len(documents))
    straight = clustering.cluster(documents, query, **options)
    shuffled = clustering.cluster([documents[doc] for doc in order], query, **options)
    assert straight.clusters
    assert outline(shuffled.clusters, order) == outline(straight.clusters, range(len(documents)))


@pytest.mark.parametrize("name", ["ambient", "semeval2013", "baike_senses", "mixed_titles"])
def test_shuffling_a_list_leaves_its_folders_the_same(shared, name):
    resources = resources_with("glossary", "sememes")
    for gold in read_lists(shared / "gold" / f"{name}.jsonl"):
        assert_order_is_ignored(gold["docs"], gold["query"], resources=resources)


def test_every_reported_case_holds(shared, tmp_path):
    cases, output = shared / "reports" / "cases.jsonl", tmp_path / "output.jsonl"
    for resources in (Resources(), resources_with("glossary", "sememes")):
        with output.open("w") as lines:
            for case in read_lists(cases):
                result = clustering.cluster(case["docs"], case["query"], resources=resources)
                print(json.dumps({"id": case["id"], **result.to_dict()}), file=lines)
        check = [sys.executable, shared / "reports" / "check.py", cases, output]
        assert subprocess.run(check, capture_output=True, text=True).stdout.startswith("15 of 15")


def test_more_detail_gives_more_folders():
    documents = examples.load("java")["docs"]
    counts = [len(clustering.cluster(documents, "java", detail=d).clusters) for d in (0.4, 1, 3)]
    assert counts[0] < counts[1] < counts[2]


def test_large_folders_have_sub_folders_and_every_result_a_fit():
    result = clustering.cluster(examples.load("jaguar")["docs"], "jaguar")
    assert result.clusters[0].clusters
    for folder in result.clusters:
        assert len(folder.fit) == len(folder.docs)
        assert all(0 < fit <= 1 for fit in folder.fit)


def test_documents_beyond_the_sample_join_their_topic():
    chance = random.Random(0)
    topics = [[f"{stem}{letter}x" for letter in "abcdefghijklmnop"] for stem in ("ka", "mo", "zu")]
    texts = [" ".join(chance.sample(topics[doc % 3], 5)) for doc in range(3000)]
    result = clustering.cluster(texts)
    assert sorted(folder.docs for folder in result.clusters) == [
        list(range(topic, 3000, 3)) for topic in range(3)
    ]


def test_deep_places_results_that_share_no_word_with_any_other():
    pets = ["Puppy training", "Puppy food", "Puppy toys", "Puppy beds", "Young dogs"]
    money = ["Mortgage rates", "Mortgage advice", "Mortgage fees", "Mortgage terms", "Home loans"]
    resources = resources_with("english-model")
    result = clustering.cluster(pets + money, "", "deep", resources=resources, alpha=0.5)
    assert sorted(folder.docs for folder in result.clusters) == [[0, 1, 2, 3, 4], [5, 6, 7, 8, 9]]
    assert clustering.cluster(pets + money).other == [4, 9]


def test_deep_ignores_order_too():
    resources = resources_with("english-model")
    assert_order_is_ignored(
        examples.load("java")["docs"], "java", method="deep", resources=resources
    )


def test_deep_needs_no_model_for_embeddings_that_were_kept():
    corpus = clustering.prepare(
        ["red wine", "dry wine", "fast car", "old car"], resources=Resources()
    )
    with pytest.raises(MissingResourceError, match="searchclust data"):
        clustering.run(corpus, "deep")
    corpus.embeddings = np.eye(2, dtype=np.float32)[[0, 0, 1, 1]]
    assert [folder.docs for folder in clustering.run(corpus, "deep").clusters] == [[2, 3], [0, 1]]

"""The map's places: true to the texts, repeatable, and defined for any list."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import KDTree

import clustering
from clustering import Resources
from clustering.layout import layout
from searchclust.sources import examples


def places_of(documents, query=""):
    return layout(clustering.prepare(documents, query, resources=Resources()))


def share_beside_their_own(places, topics):
    """How often one of a document's two nearest dots has its topic."""
    topics = np.array(topics)
    nearest = KDTree(places).query(places, [2, 3])[1]
    return (topics[nearest] == topics[:, None]).mean()


def texts_on_topics(size, topics):
    """Each has five words of its topic's forty, and three that any topic may have."""
    random = np.random.default_rng(0)
    of = np.arange(size) % topics
    own, common = 40 * of[:, None] + random.integers(40, size=(size, 5)), 40 * topics
    words = np.hstack([own, common + random.integers(500, size=(size, 3))])
    return [" ".join(f"w{word}x" for word in row) for row in words], of


@pytest.mark.parametrize("query", examples.QUERIES)
def test_results_on_one_subject_lie_together(query):
    documents = examples.load(query)["docs"]
    known = [at for at, document in enumerate(documents) if document["topics"]]
    places = places_of(documents, query)[known]
    assert share_beside_their_own(places, [documents[at]["topics"][0] for at in known]) > 0.75


def test_the_order_of_the_results_does_not_move_them():
    texts, _ = texts_on_topics(100, 4)
    assert np.allclose(places_of(texts), places_of(texts[::-1])[::-1], atol=1e-6)


def test_separate_topics_have_a_gap_between_them():
    texts, topics = texts_on_topics(90, 3)
    places = places_of(texts)
    step = np.median(KDTree(places).query(places, [2])[0])
    gaps = [KDTree(places[topics == one]).query(places[topics != one])[0].min() for one in range(3)]
    assert min(gaps) > 2 * step


@pytest.mark.parametrize("texts", [["red wine"] * 50, [""] * 50, ["red wine", "blue car"] * 25])
def test_copies_do_not_hide_each_other(texts):
    places = places_of(texts)
    assert KDTree(places).query(places, [2])[0].min() > 0.02


def test_a_long_list_keeps_its_topics_together_without_comparing_every_pair():
    texts, topics = texts_on_topics(12_000, 12)
    corpus = clustering.prepare(texts, resources=Resources())
    tracemalloc.start()
    places = layout(corpus)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert share_beside_their_own(places, topics) > 0.9
    assert peak < len(texts) ** 2


words = st.sampled_from(["oak", "elm", "the", "苹果", "手机", "<b>"]) | st.text(max_size=4)


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(st.lists(st.lists(words, max_size=5).map(" ".join), max_size=9))
def test_any_list_gets_the_same_places_twice_and_all_inside_the_square(texts):
    places = places_of(texts)
    assert places.shape == (len(texts), 2)
    assert ((places >= 0) & (places <= 1)).all()
    assert (places == places_of(texts)).all()

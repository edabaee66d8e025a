import numpy as np
import pytest

import clustering
from clustering.methods.lingo import _abstract_concepts
from searchclust.sources import examples


@pytest.mark.parametrize("shape", [(8, 20), (20, 8)])
def test_the_concepts_are_the_singular_vectors_that_keep_a_share_of_the_norm(shape):
    documents = np.random.default_rng(0).random(shape, np.float32) ** 4
    vectors, values, _ = np.linalg.svd(documents.T, full_matrices=False)
    kept = [np.linalg.norm(values[:rank]) / np.linalg.norm(values) for rank in range(9)]
    rank = next(rank for rank, share in enumerate(kept) if share >= 0.9)
    concepts = _abstract_concepts(documents, 0.9)
    np.testing.assert_allclose(np.abs(concepts), np.abs(vectors[:, :rank]), atol=1e-3)


def test_a_document_joins_every_label_that_it_is_like():
    texts = ["solar panel roof", "solar panel cost", "heat pump noise", "heat pump size"]
    result = clustering.cluster([*texts, "solar panel or heat pump"], "", "lingo", norm_share=0.99)
    assert {folder.label: folder.docs for folder in result.clusters} == {
        "Solar Panel": [0, 1, 4],
        "Heat Pump": [2, 3, 4],
    }


def test_folders_come_by_score_within_the_limits_given():
    documents = examples.load("jaguar")["docs"]
    folders = clustering.cluster(documents, "jaguar", "lingo", min_size=4, max_folders=5).clusters
    scores = [folder.score for folder in folders]
    assert len(folders) == 5 and scores == sorted(scores, reverse=True)
    assert min(len(folder.docs) for folder in folders) >= 4

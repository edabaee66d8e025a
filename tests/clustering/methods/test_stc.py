import clustering

TEXTS = [
    "fresh goat cheese. dairy",
    "fresh goat cheese recipes. dairy",
    "fresh goat cheese tart. dairy",
    "dairy farm",
    "field mouse",
    "field mouse tart",
    "thunder",
]


def folders(texts=TEXTS, **parameters):
    result = clustering.cluster(texts, method="stc", resources=clustering.Resources(), **parameters)
    return [(folder.label, folder.docs) for folder in result.clusters]


def test_phrases_with_mostly_the_same_results_merge_under_the_best_one():
    assert folders() == [
        ("Fresh Goat Cheese", [0, 1, 2, 3]),
        ("Field Mouse", [4, 5]),
        ("Tart", [2, 5]),
    ]


def test_a_stricter_overlap_keeps_them_apart():
    assert folders(merge_overlap=0.75)[:2] == [
        ("Fresh Goat Cheese", [0, 1, 2]),
        ("Dairy", [0, 1, 2, 3]),
    ]


def test_each_limit_keeps_the_best():
    assert (
        folders(max_folders=1) == folders(min_size=3) == folders(base_clusters=2) == folders()[:1]
    )


def test_an_excluded_label_gives_way_to_the_next_phrase():
    assert folders(exclude_labels=["fresh goat cheese"])[0] == ("Dairy", [0, 1, 2, 3])


def test_a_word_of_nearly_every_result_makes_no_folder():
    assert folders([f"{text}. meadow" for text in TEXTS]) == folders()

import numpy as np
import pytest

from clustering import Resources, cluster
from clustering.semantics.compiled import compiled
from tests.support.data import resources_with


@pytest.fixture
def hierarchy():
    return resources_with("hierarchy").require("hierarchy").read_bytes()


def put(folder, content, name="hierarchy.txt"):
    (folder / "hownet").mkdir(parents=True, exist_ok=True)
    (folder / "hownet" / name).write_bytes(content)
    return folder / "hownet" / name


class Table:
    """Counts how often it is built."""

    builds = 0

    def build(self, resources):
        self.builds += 1
        return {"numbers": np.arange(1000) + bool(resources.find("hierarchy"))}

    def load(self, resources):
        return compiled(resources, "table", ["hierarchy"], self.build, lambda a: a["numbers"])


def test_the_data_folder_is_looked_in_before_the_downloads(tmp_path, monkeypatch, hierarchy):
    monkeypatch.setenv("SEARCHCLUST_DATA_DIR", str(tmp_path / "given"))
    monkeypatch.setenv("SEARCHCLUST_HOME", str(tmp_path / "home"))
    given, fetched = put(tmp_path / "given", hierarchy), put(tmp_path / "home/data", hierarchy)
    assert Resources.default().find("hierarchy") == given
    given.write_bytes(hierarchy[:-1])
    assert Resources.default().find("hierarchy") == fetched


def test_a_half_written_file_is_named_and_never_read(tmp_path):
    whole = resources_with("glossary").require("glossary").read_bytes()
    put(tmp_path, whole[: len(whole) // 2], "glossary.txt")
    resources = Resources([tmp_path])
    texts = ["苹果手机发布", "苹果手机降价", "香蕉产量大增", "香蕉产量下降"]
    assert resources.state("glossary") == "damaged"
    assert "glossary" in cluster(texts, method="tcis", resources=resources).missing


def test_arrays_are_built_once_for_all_processes(tmp_path):
    table, first = Table(), Resources(cache=tmp_path)
    assert table.load(first) is table.load(first)
    assert table.load(Resources(cache=tmp_path))[-1] == 999
    assert table.builds == 1


def test_a_file_that_arrives_later_is_noticed(tmp_path, hierarchy):
    table, resources = Table(), Resources([tmp_path], tmp_path / "cache")
    assert table.load(resources)[0] == 0
    put(tmp_path, hierarchy)
    assert table.load(resources)[0] == 1


@pytest.mark.parametrize(
    "damage",
    [lambda old: b"", lambda old: old[:4000], lambda old: old[:4000] + b"\xff" + old[4001:]],
    ids=["emptied", "cut short", "one byte changed"],
)
def test_a_damaged_cache_is_rebuilt(tmp_path, damage):
    table = Table()
    table.load(Resources(cache=tmp_path))
    (path,) = tmp_path.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    for _ in range(2):
        assert np.array_equal(table.load(Resources(cache=tmp_path)), np.arange(1000))
    assert table.builds == 2


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path):
    (tmp_path / "file").touch()
    assert len(Table().load(Resources(cache=tmp_path / "file" / "cache"))) == 1000

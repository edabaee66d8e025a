from searchclust.datafiles import compile_tables
from tests.support.data import only


def test_tables_are_compiled_once_and_again_when_a_file_arrives(tmp_path, monkeypatch):
    def written():
        compile_tables()
        return {path.name: path.stat().st_mtime_ns for path in tmp_path.glob("cache/*.npz")}

    monkeypatch.setenv("SEARCHCLUST_HOME", str(tmp_path))
    assert written() == {}
    only(tmp_path / "data", "relations")
    first = written()
    assert any(name.startswith("peng-") for name in first)
    assert written() == first
    only(tmp_path / "data", "hierarchy")
    assert written().keys() > first.keys()

"""Seeded, so that every run tries the same files."""

import json
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clustering import Clustering
from searchclust import formats
from tests.formats.samples import ENGLISH, HEADER, WRITTEN_AS, read

WORKBOOKS = ("xlsx", "xls", "ods")
# Cells that every format can hold as they are.
characters = st.characters(categories=["L", "M", "N", "P", "S"]) | st.sampled_from(' ,;|"\n\t')
cells = st.text(characters, min_size=1, max_size=20).map(str.strip).filter(bool)
rows = st.lists(st.tuples(cells, cells, cells), min_size=1, max_size=5)
keys = st.sampled_from(
    [
        *HEADER,
        "docs",
        "documents",
        "clusters",
        "other",
        "label",
        "phrases",
        "id",
        "query",
        "fit",
        "subtopics",
        "topics",
        "columns",
        "data",
        "parameters",
        "score",
        "attributes",
        "x",
        "",
    ]
)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=4),
)


def seeded(examples):
    return settings(max_examples=examples, derandomize=True, deadline=None, database=None)


def assert_read_or_refused(data, name):
    """Whatever is read can also be written in every format."""
    try:
        lists = formats.read_bytes(data, name)
    except formats.FileError as error:
        assert not any(unicodedata.category(letter) == "Cc" for letter in str(error))
        return
    for listing in lists:
        assert len(listing.extras) == len(listing.topics) == len(listing.documents)
        result = listing.result or Clustering("", "", 0, [], [*range(len(listing.documents))])
        assert all(formats.write(writer, listing, result) for writer in formats.WRITERS)


@pytest.mark.parametrize("suffix", WRITTEN_AS)
def test_any_text_comes_back_as_it_was_written(suffix):
    @seeded(6 if suffix in WORKBOOKS else 60)
    @given(rows)
    def check(written):
        data = WRITTEN_AS[suffix]([HEADER, *ENGLISH, *written])
        found = read(data, f"list.{suffix}", encoding="utf-8").documents
        assert found == ENGLISH + written

    check()


@seeded(60)
@given(st.lists(cells.filter(lambda cell: "\n" not in cell), min_size=1))
def test_any_lines_come_back_as_they_were_written(lines):
    listing = read("\n".join(lines), format="lines", encoding="utf-8")
    assert [document.snippet for document in listing.documents] == lines


@pytest.mark.parametrize("suffix", WRITTEN_AS)
def test_a_damaged_file_is_read_or_refused_and_never_crashes(suffix):
    whole = WRITTEN_AS[suffix]([HEADER, *ENGLISH])
    whole = whole.encode() if isinstance(whole, str) else whole

    @seeded(6 if suffix in WORKBOOKS else 40)
    @given(st.integers(0, len(whole)), st.integers(0, 40), st.binary(max_size=4))
    def check(start, length, patch):
        assert_read_or_refused(whole[:start] + patch + whole[start + length :], f"list.{suffix}")

    check()


@seeded(150)
@given(json_values)
def test_any_json_is_read_or_refused_and_never_crashes(value):
    assert_read_or_refused(json.dumps(value).encode(), "list.json")

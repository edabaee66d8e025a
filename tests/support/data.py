"""The real data files, for tests. `make test` fetches the English model into `TEST_HOME`."""

import os
import sys
from functools import cache
from pathlib import Path

import pytest

from clustering.resources import Resources

SHARED_DATA = Path(__file__).parents[3] / "shared" / "data"
TEST_HOME = Path(sys.prefix) / "test-home"


@cache
def _resources() -> Resources:
    named = os.environ.get("SEARCHCLUST_DATA_DIR")
    folders = [SHARED_DATA, TEST_HOME / "data", *filter(None, [named])]
    return Resources(folders, TEST_HOME / "cache")


def resources_with(*names: str) -> Resources:
    """Every data file that is at hand. Without one of `names` the test skips, or fails in CI."""
    if absent := _resources().missing(names):
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"needs the data files {', '.join(absent)}")
    return _resources()


def only(folder: Path, *names: str) -> Resources:
    """Just those files, linked into `folder`."""
    everything = resources_with(*names)
    for name in names:
        path = everything.require(name)
        link = folder / path.parent.name / path.name
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(path)
    return Resources([folder], everything.cache)

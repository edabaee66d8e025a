"""What a test cannot run without."""

import os

import pytest


def need(present, what):
    """Returns `present`. If that is false the test skips, or fails under CI."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return present

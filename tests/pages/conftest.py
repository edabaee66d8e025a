import pytest
from django.utils import translation


@pytest.fixture(autouse=True)
def forget_the_language():
    """A request through Django's test client leaves its language active for later tests."""
    yield
    translation.deactivate()

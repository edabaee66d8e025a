import pytest


@pytest.fixture
def compared(client, inline_worker):
    """The address of a comparison of an example, which `client` started."""
    return client.get("/compare/?q=jaguar&source=examples").url

"""Text that a page may translate, in code that runs without Django."""

from collections.abc import Callable

# Django's `gettext` on a page, and `str` everywhere else.
Translate = Callable[[str], str]


def N_(text: str) -> str:
    """Marks text for the translation catalogue, and leaves it as it is."""
    return text

"""The generated parts of the page, and the rule that turns an interval into a verdict."""

import re
from collections.abc import Mapping

from searchclust.evaluation import Difference
from searchclust.evaluation.rendering import interval

# Markdown, by the name of its place on the page.
Blocks = dict[str, str]

_BLOCK = re.compile(r"(<!-- generated: ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)


def fill(page: str, blocks: Mapping[str, str]) -> str:
    if unplaced := blocks.keys() - {found[2] for found in _BLOCK.finditer(page)}:
        raise ValueError(f"the page has no place for {', '.join(sorted(unplaced))}")
    return _BLOCK.sub(lambda found: f"{found[1]}\n{blocks[found[2]]}\n\n{found[3]}", page)


def verdict(difference: Difference | None) -> str:
    """For a claim that the difference is above zero."""
    if difference is None or not difference.is_clear:
        return judged("not shown", difference)
    return judged("**holds**" if difference.mean > 0 else "**fails**", difference)


def judged(word: str, difference: Difference | None) -> str:
    return f"{word}: {interval(difference)}"

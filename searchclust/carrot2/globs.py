"""Carrot2's glob patterns, which match whole words and never backtrack."""

import re
from typing import NamedTuple

# Each repeating wildcard, and the fewest words that it covers.
_REPEATS = {"*": 0, "*?": 0, "+": 1, "+?": 1}
# `|(?!)` is for early releases of Python 3.11, as in `messages`.
_TOKEN = re.compile(
    r"""\s*+(?:
        (?P<wildcard>[*+]\??|\?)(?!\S)
        | (?P<quote>["'])(?P<quoted>(?:\\.|(?!(?P=quote))[^\\]|(?!))*+)(?P=quote)
        | (?!["'])(?P<plain>(?:\\.|[^\s\\*]|(?!))++)(?!\S)
        | (?P<invalid>\S)
    )""",
    re.VERBOSE,
)


class Token(NamedTuple):
    wildcard: str = ""
    word: str = ""
    keeps_case: bool = False

    def fits(self, word: str) -> bool:
        return bool(self.wildcard) or self.word == (word if self.keeps_case else word.lower())


def parse(pattern: str) -> list[Token] | None:
    """A pattern's tokens, or None for one that Carrot2 skips as invalid."""
    tokens: list[Token] = []
    for found in _TOKEN.finditer(pattern.strip()):
        wildcard = found["wildcard"] or ""
        if found["invalid"] or (
            wildcard in _REPEATS and tokens and tokens[-1].wildcard in _REPEATS
        ):
            return None
        word = re.sub(r"\\(.)", r"\1", found["quoted"] or found["plain"] or "")
        keeps_case = bool(found["quote"])
        tokens.append(Token(wildcard, word if keeps_case else word.lower(), keeps_case))
    return None if all(token.wildcard for token in tokens) else tokens


def matches(tokens: list[Token], words: list[str]) -> bool:
    """Whether the tokens cover all of the words."""
    position = 0
    for token, following in zip(tokens, [*tokens[1:], None], strict=True):
        if token.wildcard not in _REPEATS:
            if position == len(words) or not token.fits(words[position]):
                return False
            position += 1
            continue
        position += _REPEATS[token.wildcard]
        if following is None:
            return position <= len(words)
        stops = [stop for stop in range(position, len(words)) if following.fits(words[stop])]
        if not stops:
            return False
        position = stops[0] if token.wildcard.endswith("?") else stops[-1]
    return position == len(words)

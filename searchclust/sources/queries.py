"""A query as words. No source is ever handed its own operators or commands."""

import re
from collections.abc import Sequence

from clustering.text import fold
from clustering.text.languages import stop_words
from clustering.text.segmenting import jieba

UNSPACED = "[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff]"
UNSPACED_RUN = re.compile(f"{UNSPACED}+")

_HAN = re.compile("[\u3400-\u9fff]")
_SYNTAX = re.compile(r"""["“”!?:;,<>=()\[\]{}^~*$|/\\]|&&""")
_SIGNS = "-+#&@"
_OPERATORS = {"AND", "OR", "NOT", "ANDNOT"}
_CHINESE_PUNCTUATION = re.compile("[·、。《》「」【】]")
# Up to this many characters are one word, whatever the segmenter thinks.
_SHORT_WORD = 3


def is_chinese(query: str) -> bool:
    return bool(_HAN.search(query))


def literal(query: str) -> str:
    """The query without what a service would obey. C++, AT&T and covid-19 stay whole."""
    words = (word.lstrip(_SIGNS) for word in _SYNTAX.sub(" ", query).split())
    return " ".join(word.lower() if word in _OPERATORS else word for word in words if word)


def telling_words(words: Sequence[str]) -> list[str]:
    """Lower-case words without the stop words, unless there are no others."""
    return [word for word in words if word not in stop_words("en")] or list(words)


def required_words(query: str) -> list[str]:
    """The folded words that a matching document holds, with Chinese segmented."""
    typed = _CHINESE_PUNCTUATION.sub(" ", literal(fold(query))).split()
    pieces = dict.fromkeys(piece for word in typed for piece in _pieces(word.rstrip(".")))
    return telling_words([piece for piece in pieces if any(map(str.isalnum, piece))])


def _pieces(word: str) -> list[str]:
    if len(word) <= _SHORT_WORD or not UNSPACED_RUN.search(word):
        return [word]
    return jieba().cut(word)

"""What the full-text index sees of a document, and of a query.

Chinese is indexed a character at a time and searched as phrases, so a word is found wherever it
stands and nothing stored depends on a segmenter. SQLite itself splits and stems the rest.
"""

import re
from collections.abc import Sequence

from clustering.text import fold
from clustering.text.languages import stop_words

_UNSPACED = "[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff]"
UNSPACED_RUN = re.compile(f"{_UNSPACED}+")
_PAUSE = re.compile(rf"(?<={_UNSPACED}) ?[^\w\s]+ ?(?={_UNSPACED})")
# A token that stands for punctuation, so that 中国 is not found in 其中，国王.
_BARRIER = "\ue000"
# SQLite would drop the signs, and C++ would be C.
_SPELLED_OUT = {"c++": "cplusplus ", "c#": "csharp ", "f#": "fsharp "}
_WORD = re.compile(r"""[^\s,;:!?()\[\]{}<>"*^|/\\·、。“”《》「」【】]+""")
# Up to this many characters are one word, whatever the segmenter thinks.
_SHORT_WORD = 3


def terms(lines: Sequence[str]) -> list[str]:
    """Each one-line text as it is indexed. A batch is converted in one go."""
    text = fold("\n".join(lines))
    for name, spelling in _SPELLED_OUT.items():
        text = text.replace(name, spelling)
    text = _PAUSE.sub(f" {_BARRIER} ", text)
    return UNSPACED_RUN.sub(lambda run: f" {' '.join(run[0])} ", text).split("\n")


def required_words(query: str) -> list[str]:
    """The folded words that a document must hold: stop words only if there are no others."""
    pieces = (piece for word in _WORD.findall(fold(query)) for piece in _pieces(word))
    words = [word for word in dict.fromkeys(pieces) if any(map(str.isalnum, word))]
    return [word for word in words if word not in stop_words("en")] or words


def match_expression(query: str) -> str:
    """An FTS5 query in which all of the user's text is quoted, and so is never syntax."""
    *required, whole = (
        '"{}"'.format(" ".join(phrase.replace('"', " ").split()))
        for phrase in terms([*required_words(query), query])
    )
    if required == [whole]:
        return whole
    # The last clause matches nothing more, but ranks the query as typed above its words apart.
    return " AND ".join([*required, f"({required[0]} OR {whole})"])


def _pieces(word: str) -> list[str]:
    if len(word) <= _SHORT_WORD or not UNSPACED_RUN.search(word):
        return [word]
    import rjieba

    return rjieba.cut(word)

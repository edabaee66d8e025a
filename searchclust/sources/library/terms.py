"""What the full-text index sees of a document, and of a query.

Chinese is indexed a character at a time and searched as phrases, so a word is found wherever it
stands and nothing stored depends on a segmenter. SQLite itself splits and stems the rest.
"""

import re
from collections.abc import Sequence

from clustering.text import fold
from clustering.text.languages import stop_words
from searchclust.sources.queries import UNSPACED, UNSPACED_RUN, required_words

_PAUSE = re.compile(rf"(?<={UNSPACED}) ?[^\w\s]+ ?(?={UNSPACED})")
# A token that stands for punctuation, so that 中国 is not found in 其中，国王.
_BARRIER = "\ue000"
# SQLite would drop the signs, and C++ would be C.
_SPELLED_OUT = {"c++": "cplusplus ", "c#": "csharp ", "f#": "fsharp "}
_TOKEN = re.compile(r"[^\x00-/:-@\[-`{-\x7f]+")  # Between ASCII spaces and signs.
# Each token of a phrase costs a pass over the documents that hold it.
_LONGEST_PHRASE = 12


def terms(lines: Sequence[str]) -> list[str]:
    """Each one-line text as it is indexed. A batch is converted in one go."""
    text = fold("\n".join(lines))
    for name, spelling in _SPELLED_OUT.items():
        text = text.replace(name, spelling)
    text = _PAUSE.sub(f" {_BARRIER} ", text)
    return UNSPACED_RUN.sub(lambda run: f" {' '.join(run[0])} ", text).split("\n")


def match_expression(query: str) -> str:
    """An FTS5 query in which all of the user's text is quoted, and so is never syntax."""
    words = required_words(query)
    *required, whole = (
        '"{}"'.format(" ".join(_TOKEN.findall(phrase)[:_LONGEST_PHRASE]))
        for phrase in terms([*words, query])
    )
    # Stop words alone mean something only in order: The Who, to be or not to be.
    if required == [whole] or stop_words("en").issuperset(words):
        return whole
    # The last clause matches nothing more, but ranks the query as typed above its words apart.
    return " AND ".join([*required, f"({required[0]} OR {whole})"])

"""The formats of HowNet's files. They have passed their checksums by the time they are read."""

import gzip
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from clustering.text.characters import fold

_ITEM = re.compile(r"(?:(?P<role>\w+)=)?(?P<symbol>[~^#%$*+&@?!]*)(?P<sememe>.*)")
_SEMEME = re.compile(r"[A-Za-z]+\|\w+")


class Item(NamedTuple):
    """One term of a definition: `role=sememe`, a symbol and a sememe, or a bare sememe.

    A sememe is written `English|中文`. In brackets it is a literal word, such as `(China|中国)`.
    """

    role: str
    symbol: str
    sememe: str


def parse_definition(definition: str) -> list[Item]:
    """Braces, which mark function words, are dropped: those have a sememe tree of their own."""
    terms = definition.replace("{", "").replace("}", "").split(",")
    matches = filter(None, (_ITEM.match(term.strip()) for term in terms))
    return [Item(*match.groups("")) for match in matches if match["sememe"]]


def is_literal(sememe: str) -> bool:
    return sememe.startswith("(")


def sememe_names(sememe: str) -> tuple[str, str]:
    """English, then Chinese. The few that have one name give it twice."""
    names = sememe.strip("()").split("|")
    return names[0], names[-1]


def read_glossary(path: Path) -> Iterator[tuple[str, str]]:
    """Each sense: its folded word and its definition."""
    words, _, definitions = zip(*(line.split("\t") for line in _lines(path)), strict=True)
    return zip(_folded(words), map(str.strip, definitions), strict=True)


def read_hierarchy(path: Path) -> list[tuple[str, int]]:
    """Each sememe and its parent's position. A root is its own parent."""
    rows = [line.split() for line in _lines(path)]
    position = {number: place for place, (number, _, _) in enumerate(rows)}
    return [(sememe, position[parent]) for _, sememe, parent in rows]


def read_relations(path: Path) -> Iterator[tuple[str, str]]:
    """Each sememe with each sememe that its own definition names."""
    for element in ElementTree.fromstring(gzip.decompress(path.read_bytes())):
        sememe = f"{element.get('en')}|{element.get('cn')}"
        for related in _SEMEME.findall(element.get("define", "")):
            yield sememe, related


def read_word_list(path: Path) -> Iterator[tuple[str, list[str]]]:
    """Each word of the later edition, with the Chinese names of the sememes of all its senses."""
    lines = _lines(path)
    for word, sememes in zip(_folded(lines[::2]), lines[1::2], strict=True):
        if word:
            yield word, sememes.split()


def _folded(words: Iterable[str]) -> list[str]:
    return fold("\n".join(map(str.strip, words))).split("\n")


def _lines(path: Path) -> list[str]:
    return path.read_text("utf-8").removesuffix("\n").split("\n")

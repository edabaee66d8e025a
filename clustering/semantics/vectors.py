"""English word vectors: a table over the model's vocabulary keeps the model off the query path."""

import re
from collections.abc import Sequence

import numpy as np

from clustering.arrays import unit_rows
from clustering.resources import Resources
from clustering.semantics.compiled import Arrays, compiled, pack, positions, unpack
from clustering.semantics.encoders import ENGLISH, EnglishEncoder

DIMENSIONS = 128

_WORD = re.compile(r"[a-z]{2,40}")
_PIECE = re.compile(r"(##)?[a-z]+")


class WordVectors:
    def __init__(self, arrays: Arrays) -> None:
        self._ids = positions(unpack(arrays["pieces"]))
        self._table = arrays["table"]

    def __call__(self, words: Sequence[str]) -> np.ndarray:
        """(words, DIMENSIONS) unit rows; zeros for numbers, codes and words of other scripts."""
        vectors = np.zeros((len(words), DIMENSIONS), np.float32)
        if not self._ids:
            return vectors
        rows = [row for row, word in enumerate(words) if _WORD.fullmatch(word)]
        pieces = [self._pieces(words[row]) for row in rows]
        if rows:
            ids, letters = np.array([piece for word in pieces for piece in word]).T
            starts = np.cumsum([0, *map(len, pieces[:-1])])
            weighted = self._table[ids] * letters[:, None].astype(np.float32)
            vectors[rows] = np.add.reduceat(weighted, starts)
        return unit_rows(vectors)

    def _pieces(self, word: str) -> list[tuple[int, int]]:
        """The id and length of each piece, longest first, as WordPiece cuts it.

        The vocabulary has every letter, so some piece always fits.
        """
        pieces: list[tuple[int, int]] = []
        while word:
            prefix, size = "##" if pieces else "", len(word)
            while prefix + word[:size] not in self._ids:
                size -= 1
            pieces.append((self._ids[prefix + word[:size]], size))
            word = word[size:]
        return pieces


def load_vectors(resources: Resources) -> WordVectors:
    return compiled(resources, "english", [ENGLISH], _build, WordVectors)


def _build(resources: Resources) -> Arrays:
    """Each piece is embedded as a sentence. Centring makes unrelated words come out near 0."""
    folder = resources.find(ENGLISH)
    if not folder:
        return {"pieces": pack([]), "table": np.zeros((0, DIMENSIONS), np.int8)}
    encoder = EnglishEncoder(folder)
    ids = encoder.tokenizer.get_vocab()
    pieces = sorted(filter(_PIECE.fullmatch, ids))
    sentences = [[ids["[CLS]"], ids[piece], ids["[SEP]"]] for piece in pieces]
    vectors = unit_rows(np.vstack([batch for _, batch in encoder.encode_tokens(sentences)]))
    vectors -= vectors.mean(axis=0)
    _, axes = np.linalg.eigh(vectors.T @ vectors)
    reduced = unit_rows(vectors @ axes[:, -DIMENSIONS:])
    table = np.rint(reduced * (127 / np.abs(reduced).max())).astype(np.int8)
    return {"pieces": pack(pieces), "table": table}

"""Cleaning, segmenting, stemming and stop words: from raw text to a Corpus."""

from clustering.text.characters import fold
from clustering.text.cleaning import clean

__all__ = ["clean", "fold"]

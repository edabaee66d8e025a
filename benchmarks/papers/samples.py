"""Intervals for an experiment on a single list, from reruns on random parts of it."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from clustering import InputError
from searchclust.evaluation import Difference, Evaluation, GoldSet, read_gold
from searchclust.evaluation.bootstrap import CONFIDENCE
from searchclust.formats import ResultList

TITLES = "mixed_titles"
SAMPLES = 40
SHARE = 0.9


def titles_and_samples(gold: Path, size: int) -> GoldSet:
    """The list of `size` titles, followed by random parts of it, each in a random order."""
    titles = read_gold(gold / f"{TITLES}.jsonl")
    whole = next((one for one in titles.lists if len(one.documents) == size), None)
    if whole is None:
        raise InputError(f"{titles.path.name} has no list of {size:,} titles")
    random = np.random.default_rng(0)
    parts = [part(whole, random.permutation(size)[: int(SHARE * size)]) for _ in range(SAMPLES)]
    return replace(titles, lists=[whole, *parts])


def part(listing: ResultList, rows: np.ndarray) -> ResultList:
    documents = [listing.documents[row] for row in rows]
    return replace(listing, documents=documents, extras=[listing.extras[row] for row in rows])


def spread(evaluation: Evaluation, entry: str, baseline: str, figure: str) -> Difference:
    """The mean and the central range of the differences over the parts.

    The parts overlap, so a bootstrap of their mean would be narrower than the evidence allows.
    """
    values, others = (evaluation.values(TITLES, name, figure)[1:] for name in (entry, baseline))
    low, high = np.nanquantile(values - others, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return Difference(float(np.nanmean(values - others)), float(low), float(high))

"""Scores methods, and other programs' output, on lists whose subtopics are known."""

from searchclust.evaluation.bootstrap import Difference, paired_difference
from searchclust.evaluation.gold import GoldSet, read_gold
from searchclust.evaluation.outputs import Output, find_outputs
from searchclust.evaluation.scoring import Evaluation, evaluate
from searchclust.evaluation.variants import Variant, parse_variant, sweep

__all__ = [
    "Difference",
    "Evaluation",
    "GoldSet",
    "Output",
    "Variant",
    "evaluate",
    "find_outputs",
    "paired_difference",
    "parse_variant",
    "read_gold",
    "sweep",
]

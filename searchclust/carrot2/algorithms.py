"""Carrot2's algorithms and languages, and what each is here."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import inf, sqrt
from typing import Any

from clustering import METHODS, Folder
from clustering.text.languages import LANGUAGES
from searchclust.carrot2 import tuning

# Carrot2's languages that have no stemmer here are taken as if none had been named.
LANGUAGE_CODES = {
    **{name: code for code, name in LANGUAGES.items()},
    **{"Brazilian": "pt", "Chinese-Simplified": "zh", "Chinese-Traditional": "zh"},
    **dict.fromkeys(("Bulgarian", "Croatian", "Galician", "Latvian", "Thai"), "auto"),
}


@dataclass(frozen=True)
class Algorithm:
    """`parameter_names` leads from a dotted key of `rules` to the method's parameter."""

    method: str
    rules: tuning.Rules
    parameter_names: Mapping[str, str]

    def parameters(self, values: Mapping[str, Any], documents: int) -> dict[str, Any]:
        return {name: values[key] for key, name in self.parameter_names.items() if key in values}

    def clusters(self, folders: list[Folder], values: Mapping[str, Any]) -> list[dict[str, Any]]:
        weight = values.get("scoreWeight", 0)

        def rank(folder: Folder) -> tuple[float, str]:
            return -(len(folder.docs) ** (1 - weight)) * max(
                folder.score, 0
            ) ** weight, folder.label

        return [self._cluster(folder, values) for folder in sorted(folders, key=rank)]

    def _cluster(self, folder: Folder, values: Mapping[str, Any]) -> dict[str, Any]:
        return {
            "labels": [folder.label],
            "documents": folder.docs,
            "clusters": self.clusters(folder.clusters, values),
            "score": float(folder.score),
        }


class Stock(Algorithm):
    """One of Carrot2's three. Its counts may go higher than ours, so they are clipped."""

    def parameters(self, values: Mapping[str, Any], documents: int) -> dict[str, Any]:
        given = super().parameters(values, documents)
        return {
            declared.name: min(given[declared.name], declared.maximum or inf)
            for declared in METHODS[self.method].parameters
            if declared.name in given
        }


class Lingo(Stock):
    def parameters(self, values: Mapping[str, Any], documents: int) -> dict[str, Any]:
        """Carrot2's count is a scale, on the square root of the list's length."""
        count = max(1, int(values.get("desiredClusterCount", 30) / 10 * sqrt(documents)))
        return super().parameters({**values, "desiredClusterCount": count}, documents)


class KMeans(Stock):
    def _cluster(self, folder: Folder, values: Mapping[str, Any]) -> dict[str, Any]:
        """Labelled by single words, and without a score."""
        labels = folder.words[: int(values.get("labelCount", 3))] or [folder.label]
        return super()._cluster(folder, values) | {"labels": labels, "score": None}


def _own(method: str) -> Algorithm:
    """A method that Carrot2 lacks. It takes its own parameters, and checks them itself."""
    names = {parameter.name: parameter.name for parameter in METHODS[method].parameters}
    unchecked = tuning.Value("", lambda value: True)
    rules = {**tuning.COMMON, "scoreWeight": tuning.SHARE, **dict.fromkeys(names, unchecked)}
    return Algorithm(method, rules, names)


STOCK: dict[str, Algorithm] = {
    "Bisecting K-Means": KMeans("kmeans", tuning.K_MEANS, {"clusterCount": "folders"}),
    "Lingo": Lingo(
        "lingo",
        tuning.LINGO,
        {
            "desiredClusterCount": "max_folders",
            "preprocessing.documentAssigner.minClusterSize": "min_size",
        },
    ),
    "STC": Stock(
        "stc",
        tuning.STC,
        {
            "maxBaseClusters": "base_clusters",
            "maxClusters": "max_folders",
            "mergeThreshold": "merge_overlap",
            "minBaseClusterSize": "min_size",
        },
    ),
}
_OTHERS = METHODS.keys() - {algorithm.method for algorithm in STOCK.values()}
ALGORITHMS = STOCK | {method: _own(method) for method in sorted(_OTHERS)}

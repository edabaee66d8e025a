"""The keys that Carrot2's algorithms take under `parameters`, with their types and ranges."""

from collections.abc import Callable, Iterator, Mapping
from math import inf
from typing import Any, NamedTuple

from clustering.errors import InputError


class Value(NamedTuple):
    expected: str
    accepts: Callable[[Any], bool]


# A key's rule is a Value, a dict of rules for an object, or a list of one such dict for an array.
Rules = Mapping[str, Any]


def _number(low: float, high: float = inf, whole: bool = False) -> Value:
    bounds = f"from {low} to {high}" if high < inf else f"of at least {low}"
    return Value(
        f"{'an integer' if whole else 'a number'} {bounds}",
        lambda v: type(v) in (int, float) and low <= v <= high and not (whole and v % 1),
    )


def _integer(low: int, high: int = 2**31 - 1) -> Value:
    return _number(low, high, whole=True)


def _one_of(*names: str) -> Value:
    return Value(f"one of {', '.join(names)}", lambda value: value in names)


def _component(*types: str, **rules: Any) -> Rules:
    return {"@type": _one_of(*types), **rules}


def _label_filter(name: str, **rules: Any) -> Rules:
    key = f"{name[0].lower()}{name[1:]}LabelFilter"
    return {key: _component(f"{name}LabelFilter", enabled=BOOLEAN, **rules)}


BOOLEAN = Value("true or false", lambda value: isinstance(value, bool))
SHARE = _number(0, 1)
STRING = Value("a string", lambda value: isinstance(value, str))
STRINGS = Value(
    "an array of strings",
    lambda value: isinstance(value, list) and all(isinstance(item, str) for item in value),
)
_DICTIONARIES = [_component("DefaultDictionaryImpl", exact=STRINGS, glob=STRINGS, regexp=STRINGS)]

COMMON: Rules = {
    "queryHint": STRING,
    "dictionaries": _component(
        "EphemeralDictionaries", wordFilters=_DICTIONARIES, labelFilters=_DICTIONARIES
    ),
    "preprocessing": _component("BasicPreprocessingPipeline", wordDfThreshold=_integer(1, 100)),
}
_MATRIX: Rules = {
    "matrixBuilder": _component(
        "TermDocumentMatrixBuilder",
        boostFields=STRINGS,
        boostedFieldWeight=_number(0, 10),
        maxWordDf=SHARE,
        maximumMatrixSize=_integer(5000),
        termWeighting=_component(
            "LogTfIdfTermWeighting", "LinearTfIdfTermWeighting", "TfTermWeighting"
        ),
    ),
    "matrixReducer": _component(
        "TermDocumentMatrixReducer",
        factorizationFactory=_component(
            "NonnegativeMatrixFactorizationEDFactory",
            "NonnegativeMatrixFactorizationKLFactory",
            "LocalNonnegativeMatrixFactorizationFactory",
            "KMeansMatrixFactorizationFactory",
            "PartialSingularValueDecompositionFactory",
            factorizationQuality=_one_of("LOW", "MEDIUM", "HIGH"),
        ),
    ),
}
LINGO: Rules = {
    **COMMON,
    **_MATRIX,
    "desiredClusterCount": _integer(2, 100),
    "scoreWeight": SHARE,
    "clusterBuilder": _component(
        "ClusterBuilder",
        clusterMergingThreshold=SHARE,
        labelAssigner=_component("UniqueLabelAssigner", "SimpleLabelAssigner"),
        phraseLabelBoost=_number(0, 10),
        phraseLengthPenaltyStart=_integer(2, 8),
        phraseLengthPenaltyStop=_integer(2, 8),
    ),
    "preprocessing": _component(
        "CompletePreprocessingPipeline",
        wordDfThreshold=_integer(1, 100),
        phraseDfThreshold=_integer(1, 100),
        documentAssigner=_component(
            "DocumentAssigner", exactPhraseAssignment=BOOLEAN, minClusterSize=_integer(1, 100)
        ),
        labelFilters=_component(
            "LabelFilterProcessor",
            **_label_filter("Complete", labelOverrideThreshold=SHARE),
            **_label_filter("Genitive"),
            **_label_filter("MinLength", minLength=_integer(-(2**31))),
            **_label_filter("Numeric"),
            **_label_filter("Query"),
            **_label_filter("Stop"),
            **_label_filter("StopWord"),
        ),
    ),
}
STC: Rules = {
    **COMMON,
    "documentCountBoost": _number(0),
    "ignoreWordIfInHigherDocsPercent": SHARE,
    "maxBaseClusters": _integer(2),
    "maxClusters": _integer(1),
    "maxPhraseOverlap": SHARE,
    "maxPhrasesPerLabel": _integer(1),
    "maxWordsPerLabel": _integer(1),
    "mergeStemEquivalentBaseClusters": BOOLEAN,
    "mergeThreshold": SHARE,
    "minBaseClusterScore": _number(0, 10),
    "minBaseClusterSize": _integer(2, 20),
    "mostGeneralPhraseCoverage": SHARE,
    "optimalPhraseLength": _integer(1),
    "optimalPhraseLengthDev": _number(0.5),
    "scoreWeight": SHARE,
    "singleTermBoost": _number(0),
}
K_MEANS: Rules = {
    **COMMON,
    **_MATRIX,
    "clusterCount": _integer(2),
    "labelCount": _integer(1, 10),
    "maxIterations": _integer(1),
    "partitionCount": _integer(2, 10),
    "useDimensionalityReduction": BOOLEAN,
}


def checked(rules: Rules, given: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Each given value under its dotted path. A null counts as not given."""
    if not isinstance(given, dict):
        raise InputError(f"Value at key '{path.rstrip('.')}' must be an object")
    if unknown := [path + key for key in given if key not in rules]:
        raise InputError(f"Unrecognized extra attributes with keys: {', '.join(unknown[:20])}")
    for key, value in given.items():
        rule = rules[key]
        if value is None:
            continue
        if isinstance(rule, Mapping):
            yield from checked(rule, value, f"{path}{key}.")
        elif isinstance(rule, list) and isinstance(value, list):
            for item in value:
                list(checked(rule[0], item, f"{path}{key}."))
            yield path + key, value
        elif isinstance(rule, Value) and rule.accepts(value):
            yield path + key, value
        else:
            expected = rule.expected if isinstance(rule, Value) else "an array of objects"
            raise InputError(f"Value at key '{path}{key}' must be {expected}")

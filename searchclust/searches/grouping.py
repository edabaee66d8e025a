"""A worker makes a search's queued groupings, from as few readings of its list as will do."""

import io
import json
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np
from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from clustering import Corpus, Document
from clustering.methods import tcis
from searchclust.searches import computing, running
from searchclust.searches.models import Embeddings, Grouping, Job, Search, Status

Fields = dict[str, Any]


def orders(groupings: QuerySet[Grouping]) -> list[Fields]:
    fields = ("id", "method", "parameters", "subset", "filters", "explain", "describe")
    return list(groupings.order_by("pk").values(*fields))


def rows(groupings: Iterable[Fields]) -> QuerySet[Grouping]:
    return Grouping.objects.filter(pk__in=[fields["id"] for fields in groupings])


def claim(groupings: Sequence[Fields]) -> list[Fields]:
    """Those that no other worker or thread took first."""
    with transaction.atomic():
        return [fields for fields in groupings if running.claim(rows([fields]), "reading")]


def batches(groupings: Sequence[Fields]) -> list[list[Fields]]:
    """Groupings that can share a Corpus."""

    def preparation(fields: Fields) -> str:
        common = computing.common_parameters(fields["parameters"])
        return json.dumps([common, fields["subset"], fields["filters"]])

    return [list(batch) for _, batch in groupby(sorted(groupings, key=preparation), preparation)]


def make(
    search: Search, documents: Sequence[Document], batch: Sequence[Fields], signal: running.Signal
) -> None:
    """Leave each of a claimed batch done or failed."""
    unfinished = rows(batch).filter(status=Status.RUNNING)
    report = running.reporter(unfinished, signal)
    subset = batch[0]["subset"]
    corpus = None
    for fields in batch:
        began = time.monotonic()
        row = unfinished.filter(pk=fields["id"])
        try:
            with computing.taking_turns():
                if corpus is None:
                    corpus = computing.prepare(documents, search.query, fields, report)
            row.update(**Job.done(), **_result(search, corpus, fields, subset))
            outcome = "done"
        except Exception as error:
            problem = running.problem_from(error, f"search={search.pk}")
            row.update(**Job.failed(problem))
            outcome = problem["code"]
        running.log(search.pk, "group", began, method=fields["method"], outcome=outcome)
    signal()


def _load_embeddings(search: Search, corpus: Corpus, subset: Sequence[int] | None) -> None:
    stored = Embeddings.objects.filter(search=search, language=corpus.language).first()
    if stored:
        array = np.load(io.BytesIO(stored.array), allow_pickle=False)
        corpus.embeddings = array if subset is None else array[list(subset)]


def _result(search: Search, corpus: Corpus, fields: Fields, subset: list[int] | None) -> Fields:
    if fields["method"] == "deep" and corpus.embeddings is None:
        _load_embeddings(search, corpus, subset)
    # Explained groupings are compared by time, so none may lean on what another has cached.
    own = replace(corpus) if fields["explain"] else corpus
    had_embeddings = corpus.embeddings is not None
    with computing.taking_turns():
        result = computing.run(own, fields)
        figures = tcis.figures(corpus, result.clusters) if fields["explain"] else {}
    corpus.embeddings = own.embeddings
    if subset is not None:
        result = computing.in_whole_list(result, subset)
    elif not had_embeddings and corpus.embeddings is not None:
        _save_embeddings(search, corpus.language, corpus.embeddings)
    return {"result": result.to_dict(), "figures": figures}


def _save_embeddings(search: Search, language: str, array: np.ndarray) -> None:
    file = io.BytesIO()
    np.save(file, array, allow_pickle=False)
    try:
        with transaction.atomic():
            Embeddings.objects.create(search=search, language=language, array=file.getvalue())
    except IntegrityError:
        pass  # Another worker stored them first, or the search has been deleted.

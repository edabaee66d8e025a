"""The workers' two tasks. Either is safe to run twice, or late."""

from functools import partial
from typing import Any

from django.utils.module_loading import import_string

from searchclust.celery import app
from searchclust.searches import (
    computing,
    dispatch,
    fetching,
    grouping,
    isolation,
    lists,
    running,
    signals,
)
from searchclust.searches.models import Grouping, Job, Search, Status

# A call is sent again when its answer is slow, and should not then be worked on twice.
_answering: set[str] = set()


@app.task(name="advance")
def advance(search_id: str, address: str) -> None:
    """Do what a search still needs: fetch its list, then make the groupings that are queued."""
    signal = partial(signals.send, address, search_id)
    stored = Search.objects.filter(pk=search_id)
    with running.database(f"search={search_id}"), running.holding(search_id):
        search = stored.first()
        if search and search.status == Status.QUEUED:
            with running.time_limit():
                answered = fetching.fetch(search, signal)
            if not answered:
                return
            for other in set(answered) - {search_id}:
                signals.send(address, other)
                dispatch.send("advance", other, address)
            signal()
            search = stored.first()
        if search and search.status == Status.DONE:
            queued = grouping.orders(search.groupings.filter(status=Status.QUEUED))
            for batch in grouping.batches(queued):
                _make(search, batch, address)
        elif search and search.status == Status.FAILED:
            search.groupings.filter(status=Status.QUEUED).update(**Job.failed(*search.notices))


@app.task(name="answer")
def answer(order: dict[str, Any], address: str, topic: str) -> None:
    """Run a worker job for a web server that is waiting: see `calls`."""
    if topic in _answering:
        return
    _answering.add(topic)
    with running.database(order["job"]), running.time_limit():
        try:
            reply = {"value": _run_job(**order)}
        except Exception as error:
            reply = {"problem": running.problem_from(error, order["job"])}
        _answering.discard(topic)
        signals.send(address, topic, reply)


def _make(search: Search, batch: list[grouping.Fields], address: str) -> None:
    subset = batch[0]["subset"]
    signal = partial(signals.send, address, search.pk)
    if (search.count if subset is None else len(subset)) <= computing.SMALL_DOCUMENTS:
        documents = lists.documents(search, subset)
        if not computing.is_large(documents, [fields["method"] for fields in batch]):
            if claimed := grouping.claim(batch):
                with running.time_limit():
                    grouping.make(search, documents, claimed, signal)
            return
    if isolation.try_to_make(search, batch, address):
        signal()
        # Long lists that came meanwhile need not wait for housekeeping to send them again.
        waiting = Grouping.objects.filter(status=Status.QUEUED, search__status=Status.DONE)
        for next_id in waiting.order_by("pk").values_list("search", flat=True)[:1]:
            dispatch.send("advance", next_id, address)


def _run_job(job: str, arguments: dict[str, Any]) -> Any:
    function = import_string(job) if job.startswith("searchclust.") else None
    if function is None or not hasattr(function, "is_worker_job"):
        raise LookupError(f"{job} is not a worker job")
    with computing.taking_turns():
        return function(**arguments)

"""Waiting briefly, in the web server, for a worker to get on with a search."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from queue import Empty

from django.db import connection
from django.utils.translation import gettext, gettext_noop

from searchclust.searches import housekeeping, signals
from searchclust.searches.keeping import Gone
from searchclust.searches.models import Grouping, Job, Search, Status
from searchclust.searches.problems import problem

# Some of the server's threads are always left for requests that do not wait.
SERVER_THREADS = 96
MOST_WAITING = 80
# For changes that were signalled to another web server, or not at all.
LOOK_AGAIN_SECONDS = 0.5

STAGES = {
    "queued": gettext_noop("Waiting for a worker"),
    "fetching": gettext_noop("Fetching results"),
    "reading": gettext_noop("Reading the text"),
    "embedding": gettext_noop("Working out meanings"),
    "grouping": gettext_noop("Sorting into folders"),
    "done": gettext_noop("Done"),
    "failed": gettext_noop("Failed"),
}
_STATE = ("status", "stage", "count", "total", "notices", "deadline")

_places = threading.BoundedSemaphore(MOST_WAITING)


@dataclass(frozen=True)
class Progress:
    """Of a search and some of its groupings together. `listed`: its documents have arrived."""

    status: str
    stage: str
    count: int
    total: int
    listed: bool
    problem_text: str
    token: str

    @property
    def finished(self) -> bool:
        return self.status in (Status.DONE, Status.FAILED)

    @property
    def stage_text(self) -> str:
        return stage_text(self.stage)


def stage_text(stage: str) -> str:
    return gettext(STAGES.get(stage, STAGES["grouping"]))


def wait(
    search: Search,
    groupings: Sequence[Grouping] = (),
    seconds: float = 1.0,
    seen: str | None = None,
) -> Progress:
    """Wait until all is finished or, if a token was `seen`, until the token is another.

    The search and the groupings are brought up to date in place.
    """
    if all(job.finished for job in (search, *groupings)):
        return _progress(search, groupings)
    ends = time.monotonic() + seconds
    with place_to_wait() as may_wait, signals.inbox(search.pk) as inbox:
        while True:
            _refresh(search, groupings)
            progress = _progress(search, groupings)
            left = ends - time.monotonic()
            if progress.finished or seen not in (None, progress.token) or left <= 0 or not may_wait:
                return progress
            release_database()
            with suppress(Empty):
                inbox.get(timeout=min(left, LOOK_AGAIN_SECONDS))
                while True:
                    inbox.get_nowait()


@contextmanager
def place_to_wait() -> Iterator[bool]:
    taken = _places.acquire(blocking=False)
    try:
        yield taken
    finally:
        if taken:
            _places.release()


def release_database() -> None:
    """Give a pooled connection back before a wait."""
    if connection.vendor == "postgresql" and not connection.in_atomic_block:
        connection.close()


def _refresh(search: Search, groupings: Sequence[Grouping]) -> None:
    # Groupings first: one that is seen done then never comes with a search that is not.
    if pending := [grouping for grouping in groupings if not grouping.finished]:
        rows = Grouping.objects.filter(pk__in=[grouping.pk for grouping in pending])
        states = {row["id"]: row for row in rows.values("id", "figures", *_STATE)}
        for grouping in pending:
            vars(grouping).update(states.get(grouping.pk) or Job.failed(problem("busy")))
            # Deferred again, so that it is read when it is next used.
            vars(grouping).pop("result", None)
        if len(states) < len(pending) and not Search.objects.filter(pk=search.pk).exists():
            raise Gone
    if not search.finished:
        fields = Search.objects.filter(pk=search.pk).values().first()
        if not fields:
            raise Gone
        vars(search).update(fields)
    # Judged here too, since on a full disk housekeeping cannot write its verdict.
    for job in (search, *groupings):
        if not job.finished and (reason := housekeeping.reason_to_give_up(job)):
            vars(job).update(Job.failed(reason))
    for grouping in groupings:
        if search.status == Status.FAILED and not grouping.finished:
            vars(grouping).update(Job.failed(*search.notices))


def _progress(search: Search, groupings: Sequence[Grouping]) -> Progress:
    jobs = [search, *groupings]
    listed = search.status == Status.DONE
    unfinished = [job for job in jobs if not job.finished]
    failed = [job for job in jobs if job.status == Status.FAILED]
    current = (unfinished or failed or [search])[0]
    # Once fetched, a search is under way even while its groupings wait their turn.
    is_under_way = current.status == Status.QUEUED and listed and bool(search.sources)
    status = Status.RUNNING if is_under_way else current.status
    token = f"{current.stage}.{current.count}.{len(unfinished)}.{listed:d}"
    return Progress(
        str(status),
        current.stage,
        current.count,
        current.total,
        listed,
        current.problem_text,
        token,
    )

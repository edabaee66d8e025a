"""The web server's chores: finish or resend what workers lost, and delete what has expired."""

import logging
import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone

from searchclust import spool
from searchclust.celery import SPOOL
from searchclust.files.models import Upload
from searchclust.searches import dispatch, keeping, signals
from searchclust.searches.models import UNFINISHED, Grouping, Job, Search, Status, Worker, after
from searchclust.searches.problems import Problem, problem
from searchclust.startup import give_back_memory

logger = logging.getLogger(__name__)

MOST_ATTEMPTS = 3
BATCH = 100
LONG_AGO = datetime.fromtimestamp(0, UTC)

# When this process last saw a live worker. A server that has just started gives them time.
_worker_seen = time.monotonic()


def start() -> None:
    timeout = settings.CONFIG.worker_timeout
    pauses = {look_after_jobs: timeout / 15, remove_expired: 4 * timeout, give_back_memory: 60}
    for chore, pause in pauses.items():
        threading.Thread(target=_repeat, args=(chore, pause), daemon=True).start()


def has_workers() -> bool:
    """False once there has been none for a whole time-out, which is long enough for a restart."""
    was_seen = time.monotonic() - _worker_seen < settings.CONFIG.worker_timeout
    return was_seen or Worker.alive().exists()


def reason_to_give_up(job: Job) -> Problem | None:
    config = settings.CONFIG
    if job.deadline < timezone.now():
        is_queued = job.status == Status.QUEUED
        return (
            problem("busy")
            if is_queued
            else problem("timed_out", seconds=round(config.task_timeout))
        )
    return None if has_workers() else problem("no_worker")


def look_after_jobs() -> None:
    global _worker_seen
    alive = set(Worker.alive().values_list("name", flat=True))
    if alive:
        _worker_seen = time.monotonic()
    for model in (Search, Grouping):
        for job in model.objects.filter(status__in=UNFINISHED):
            _rescue(job, alive)
    _resend(Search.objects.all(), "pk")
    _resend(Grouping.objects.exclude(search__status__in=UNFINISHED), "search")


def remove_expired() -> None:
    expired = Search.objects.filter(expires__lte=timezone.now())
    while batch := list(expired.values_list("pk", flat=True)[:BATCH]):
        keeping.remove(expired.filter(pk__in=batch))
    Upload.remove_expired()
    Session.objects.filter(expire_date__lt=timezone.now()).delete()
    Worker.objects.filter(seen__lt=after(-24 * 3600)).delete()
    spool.remove_abandoned(SPOOL, idle_for=settings.CONFIG.queue_timeout)


def _rescue(job: Job, alive: set[str]) -> None:
    reason = reason_to_give_up(job)
    # A worker that began since `alive` was read may hold the job, so look once more.
    is_orphan = (
        job.status == Status.RUNNING
        and job.worker not in alive
        and not Worker.alive().filter(name=job.worker).exists()
    )
    if is_orphan and not reason and job.attempts >= MOST_ATTEMPTS:
        reason = problem("worker_lost")
    if reason or is_orphan:
        change = Job.failed(reason) if reason else {**Job.requeued(), "sent": LONG_AGO}
        unchanged = {"pk": job.pk, "status": job.status, "worker": job.worker}
        if type(job)._default_manager.filter(**unchanged).update(**change):
            search_id = getattr(job, "search_id", job.pk)
            logger.warning("search=%s %s", search_id, reason["code"] if reason else "requeued")


def _resend(jobs: QuerySet[Search] | QuerySet[Grouping], search_field: str) -> None:
    patience = settings.CONFIG.worker_timeout / 3
    forgotten = jobs.filter(status=Status.QUEUED, sent__lt=after(-patience)).order_by("sent")
    if found := dict(forgotten.values_list("pk", search_field)[:BATCH]):
        jobs.filter(pk__in=found).update(sent=timezone.now())
        for search_id in dict.fromkeys(found.values()):
            if not dispatch.send("advance", search_id, signals.ADDRESS):
                break


def _repeat(chore: Callable[[], None], pause: float) -> None:
    while True:
        try:
            chore()
        except Exception:
            logger.exception("housekeeping failed")
            connection.close()
        time.sleep(pause)

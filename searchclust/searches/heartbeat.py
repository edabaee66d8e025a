"""A worker shows that it lives for as long as it can reach the broker and is not stuck."""

import faulthandler
import logging
import os
import threading
import time

from django.conf import settings
from django.db import Error
from django.db.models.functions import Now

from searchclust.celery import broker_is_up
from searchclust.searches import running
from searchclust.searches.models import Worker
from searchclust.searches.waiting import release_database

logger = logging.getLogger(__name__)

BEATS_IN_A_TIMEOUT = 5


def start() -> None:
    threading.Thread(target=_keep_beating, name="heartbeat", daemon=True).start()


def beat() -> None:
    if not Worker.objects.filter(name=running.WORKER_NAME).update(seen=Now()):
        Worker.objects.create(name=running.WORKER_NAME, seen=Now())


def forget(pid: int) -> None:
    """Say that a worker on this machine has ended, so that nobody waits for its silence."""
    try:
        Worker.objects.filter(name__startswith=running.name_prefix(pid)).delete()
    except Error as error:
        logger.error("the database failed: %s", error)


def _keep_beating() -> None:
    limit = settings.CONFIG.task_timeout
    pause = settings.CONFIG.worker_timeout / BEATS_IN_A_TIMEOUT
    while True:
        # This timer needs no interpreter lock, so it also ends a worker in which nothing can run.
        faulthandler.dump_traceback_later(limit + 10 * pause, exit=True)
        if any(time.monotonic() - began > limit for began in list(running.started.values())):
            logger.error("a task is past its time limit, so this worker is ending")
            os._exit(1)
        try:
            if broker_is_up():
                beat()
        except Error as error:
            logger.error("the database failed: %s", error)
        release_database()
        time.sleep(pause)

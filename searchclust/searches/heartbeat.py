"""A worker shows that it lives for as long as it can reach the broker and is not stuck."""

import faulthandler
import logging
import os
import threading
import time
from contextlib import suppress

from django.conf import settings
from django.db.models.functions import Now

from searchclust.celery import broker_is_up
from searchclust.searches import running
from searchclust.searches.models import Worker

logger = logging.getLogger(__name__)

BEATS_IN_A_TIMEOUT = 5


_stopped = threading.Event()


def start() -> None:
    threading.Thread(target=_keep_beating, name="heartbeat", daemon=True).start()


def stop() -> None:
    _stopped.set()
    with running.database("heartbeat"):
        Worker.objects.filter(name=running.WORKER_NAME).delete()


def beat() -> None:
    running.give_back_dropped()
    if not Worker.objects.filter(name=running.WORKER_NAME).update(seen=Now()):
        Worker.objects.create(name=running.WORKER_NAME, seen=Now())


def forget_ended() -> None:
    """Forget this machine's workers whose process has gone, so nobody waits for their silence."""
    with running.database("heartbeat"):
        for worker in Worker.objects.filter(name__startswith=f"{running.HOST}:"):
            with suppress(PermissionError):
                try:
                    os.kill(int(worker.name.split(":")[-2]), 0)
                except ProcessLookupError:
                    worker.delete()


def _keep_beating() -> None:
    limit = settings.CONFIG.task_timeout
    pause = settings.CONFIG.worker_timeout / BEATS_IN_A_TIMEOUT
    while True:
        # This timer needs no interpreter lock, so it also ends a worker in which nothing can run.
        faulthandler.dump_traceback_later(limit + 10 * pause, exit=True)
        if any(time.monotonic() - began > limit for began in list(running.started.values())):
            logger.error("a task is past its time limit, so this worker is ending")
            os._exit(1)
        if broker_is_up():
            with running.database("heartbeat"):
                beat()
        if _stopped.wait(pause):
            return

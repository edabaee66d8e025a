"""A worker process: Celery with a pool of threads, since most of a search is waiting."""

import gc
import logging
import os
import sys
import warnings
from importlib import import_module
from typing import Any

from clustering.errors import InputError
from searchclust.startup import end_with_parent, start_django

logger = logging.getLogger("searchclust.worker")

THREADS = 32


def work() -> None:
    """Take tasks until told to stop. Django must have been started."""
    from celery import signals
    from django.conf import settings

    import clustering
    from searchclust.celery import app
    from searchclust.searches import heartbeat, running

    @signals.worker_ready.connect(weak=False)
    def ready(**_: Any) -> None:
        gc.freeze()
        heartbeat.start()
        broker = "Redis" if settings.CONFIG.redis_url else "the embedded broker"
        logger.info("worker %s is ready on %s", running.WORKER_NAME, broker)

    # A receiver stops Celery from replacing the site's logging with its own.
    signals.setup_logging.connect(lambda **_: None, weak=False)
    # Celery's alarm at a root account is about pickled messages, which this worker refuses.
    warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
    clustering.warm_up()
    app.Worker(
        hostname=running.WORKER_NAME,
        pool="threads",
        concurrency=THREADS,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()
    heartbeat.stop()


def _work_for_a_server() -> None:
    try:
        start_django()
    except InputError:
        return  # The server has the same settings, and says what is wrong with them.
    import_module("searchclust.searches.tasks")
    is_released = os.read(sys.stdin.fileno(), 1)
    if is_released:
        end_with_parent()
        work()


if __name__ == "__main__":
    _work_for_a_server()

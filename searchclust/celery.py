"""The Celery application, on Redis or on the embedded broker."""

import os
import socket
import ssl
import sys
from typing import Any

from celery import Celery
from django.conf import settings
from kombu.exceptions import KombuError

SPOOL = settings.CONFIG.home / "queues"


def _broker(redis_url: str) -> dict[str, Any]:
    if not redis_url:
        return {
            "broker_url": "memory://localhost",
            "broker_transport": "searchclust.spool:Transport",
            "broker_transport_options": {"folder": str(SPOOL)},
        }
    if sys.platform == "darwin":
        idle = socket.TCP_KEEPALIVE
    else:
        idle = socket.TCP_KEEPIDLE
    checked_tls = {"ssl_cert_reqs": ssl.CERT_REQUIRED}
    return {
        "broker_url": redis_url,
        "broker_use_ssl": checked_tls if redis_url.startswith("rediss:") else None,
        "broker_transport_options": {
            **settings.REDIS_TIMEOUTS,
            # Or a consumer would wait for ever on a connection whose other end has vanished.
            "socket_keepalive": True,
            "socket_keepalive_options": {idle: 15, socket.TCP_KEEPINTVL: 5, socket.TCP_KEEPCNT: 3},
            "global_keyprefix": "searchclust:",
            "priority_steps": [0],
            # A sender tries once: the stored search is the truth, and is sent again later.
            "max_retries": 0,
        },
    }


# Another project's variables would override the settings below, and send searches to its broker.
for variable in [name for name in os.environ if name.startswith("CELERY_")]:
    del os.environ[variable]

# Without Celery's Django fix-up, a worker does not import the site's views.
app = Celery("searchclust", fixups=[], include=["searchclust.searches.tasks"])
app.conf.update(
    **_broker(settings.CONFIG.redis_url),
    accept_content=["json"],
    task_serializer="json",
    task_default_queue="work",
    task_ignore_result=True,
    task_publish_retry=False,
    broker_connection_max_retries=None,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    # With a limit, a pool of threads stalls until the consumer next wakes to acknowledge.
    worker_prefetch_multiplier=0,
)


def broker_is_up() -> bool:
    with app.connection_for_write() as connection:
        try:
            connection.default_channel.queue_declare(app.conf.task_default_queue)
        except (KombuError, *connection.connection_errors, *connection.channel_errors):
            return False
    return True

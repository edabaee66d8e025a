"""How a worker wakes the web server's waiting threads: by a message to that server's own queue.

A signal may be lost, so whoever waits for one also looks again from time to time.
"""

import logging
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from queue import SimpleQueue
from typing import Any

from kombu import Queue
from kombu.exceptions import KombuError

from searchclust.celery import app

logger = logging.getLogger(__name__)

ADDRESS = f"web-{uuid.uuid4().hex}"
RECONNECT_SECONDS = 0.5

_inboxes: dict[str, set[SimpleQueue[Any]]] = {}
_lock = threading.Lock()


def send(address: str, topic: str, payload: Any = None) -> None:
    with app.producer_or_acquire() as producer:
        try:
            producer.publish([topic, payload], routing_key=address, declare=[_queue(address)])
        except (KombuError, *producer.connection.connection_errors) as error:
            logger.warning("could not signal the web server: %s", type(error).__name__)


@contextmanager
def inbox(topic: str) -> Iterator[SimpleQueue[Any]]:
    """Collects the payloads sent to this process on a topic."""
    received: SimpleQueue[Any] = SimpleQueue()
    with _lock:
        _start_listening()
        _inboxes.setdefault(topic, set()).add(received)
    try:
        yield received
    finally:
        with _lock:
            _inboxes[topic].remove(received)
            if not _inboxes[topic]:
                del _inboxes[topic]


def _queue(address: str) -> Queue:
    # Redis drops what is sent to a server that has gone.
    return Queue(address, expires=60)


@cache
def _start_listening() -> None:
    threading.Thread(target=_listen, name="signals", daemon=True).start()


def _listen() -> None:
    while True:
        try:
            with (
                app.connection_for_read() as connection,
                connection.Consumer(_queue(ADDRESS), callbacks=[_deliver], no_ack=True),
            ):
                while True:
                    connection.drain_events()
        except Exception as error:
            logger.debug("listening for signals failed: %s", type(error).__name__)
            time.sleep(RECONNECT_SECONDS)


def _deliver(body: list[Any], message: Any) -> None:
    topic, payload = body
    with _lock:
        for received in _inboxes.get(topic, ()):
            received.put(payload)

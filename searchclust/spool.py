"""The embedded broker: a kombu transport that keeps each queue in a folder, a message a file.

kombu's own filesystem transport lets a worker read half-written messages, moves them through the
system's temporary folder, and polls. This one writes and then renames, and wakes consumers
through a named pipe.
"""

import json
import os
import selectors
import shutil
import time
import uuid
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import virtual

BELL = "bell"


class Channel(virtual.Channel):
    # Messages are hints, and the web server repeats those that a worker took and lost.
    do_restore = False

    def _put(self, queue: str, message: dict[str, Any], **kwargs: Any) -> None:
        folder = self.connection.folder / queue
        folder.mkdir(parents=True, exist_ok=True)
        draft = folder / f"{time.time_ns()}-{uuid.uuid4().hex}.part"
        try:
            draft.write_text(json.dumps(message))
            draft.rename(draft.with_suffix(".json"))
        except OSError:
            draft.unlink(missing_ok=True)
            raise
        _ring(folder / BELL)

    def _get(self, queue: str, timeout: float | None = None) -> dict[str, Any]:
        for file in self._files(queue):
            # Of two consumers that read a file, only one can unlink it. A power cut may empty it.
            with suppress(FileNotFoundError, ValueError):
                content = file.read_bytes()
                file.unlink()
                return json.loads(content)
        raise Empty

    def _size(self, queue: str) -> int:
        return len(self._files(queue))

    def _purge(self, queue: str) -> int:
        files = self._files(queue)
        for file in files:
            file.unlink(missing_ok=True)
        return len(files)

    def _files(self, queue: str) -> list[Path]:
        return sorted((self.connection.folder / queue).glob("*.json"), key=str)


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "spool"
    connection_errors: Any = (*virtual.Transport.connection_errors, OSError)
    cycle: Any
    _callbacks: Any

    def __init__(self, client: Any, **kwargs: Any) -> None:
        super().__init__(client, **kwargs)
        self.folder = Path(client.transport_options["folder"])
        self.bells: dict[str, int] = {}

    def drain_events(self, connection: Any, timeout: float | None = None, **_: Any) -> None:
        # Listen before looking, or a message that arrives in between would ring for nobody.
        for queue in self._callbacks.keys() - self.bells.keys():
            self.bells[queue] = _listen(self.folder / queue / BELL)
        while True:
            with suppress(Empty):
                return self.cycle.get(self._deliver)
            self._await_bell(timeout)

    def _await_bell(self, timeout: float | None) -> None:
        with selectors.PollSelector() as selector:
            for bell in self.bells.values():
                selector.register(bell, selectors.EVENT_READ)
            rung = selector.select(timeout)
        if not rung:
            raise TimeoutError
        for key, _ in rung:
            with suppress(BlockingIOError):
                os.read(key.fd, 65536)

    def close_connection(self, connection: Any) -> None:
        super().close_connection(connection)
        while self.bells:
            os.close(self.bells.popitem()[1])


def remove_abandoned(folder: Path, idle_for: float) -> None:
    """Remove the queues that nobody listens to, such as those of a server that was killed."""
    for queue in folder.glob("*"):
        if time.time() - queue.stat().st_mtime > idle_for and not _ring(queue / BELL):
            shutil.rmtree(queue, ignore_errors=True)


def _listen(bell: Path) -> int:
    bell.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        os.mkfifo(bell)
    # Open for writing too, or the pipe would read as ended whenever no producer has it open.
    return os.open(bell, os.O_RDWR | os.O_NONBLOCK)


def _ring(bell: Path) -> bool:
    """Wake the queue's consumers, and tell whether it has any."""
    try:
        pipe = os.open(bell, os.O_WRONLY | os.O_NONBLOCK)
    except OSError:
        return False
    with suppress(BlockingIOError, BrokenPipeError):
        os.write(pipe, b".")
    os.close(pipe)
    return True

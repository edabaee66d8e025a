"""The web server, and the workers that it starts, restarts and stops."""

import logging
import signal
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack, suppress
from typing import Any, Self

import click

from clustering.errors import InputError
from searchclust import limits, startup
from searchclust.access.policy import Policy

logger = logging.getLogger(__name__)

RESTART_SECONDS = 1


class LocalWorker:
    """A worker process that is started again whenever it ends, and never outlives the server."""

    def __enter__(self) -> Self:
        self.stopping = threading.Event()
        self.process = self._start()
        threading.Thread(target=self._watch, name="worker", daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self.stopping.set()
        # What it has not finished is in the database, and is taken up after the next start.
        self.process.kill()
        self._bury()

    def _start(self) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-P", "-m", "searchclust.worker"]
        return subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)

    def _watch(self) -> None:
        while True:
            self._bury()
            if self.stopping.wait(RESTART_SECONDS):
                return
            logger.warning("a worker ended with status %s; starting another", self.process.poll())
            self.process = self._start()

    def _bury(self) -> None:
        self.process.wait()
        from searchclust.searches import heartbeat

        assert self.process.stdin
        self.process.stdin.close()
        heartbeat.forget(self.process.pid)


def serve(host: str, port: int, workers: int) -> None:
    Policy.from_environment().check_bind(host)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        listener = stack.enter_context(_bind(host, port))
        startup.start_django()
        startup.check_settings()
        startup.migrate()
        startup.prepare_data()
        for _ in range(workers):
            stack.enter_context(LocalWorker())
        server = _web_server(listener)
        name = f"[{host}]" if ":" in host else host
        click.echo(f"SearchClust is at http://{name}:{port}/ (Ctrl-C stops it)")
        server.run()


def _bind(host: str, port: int) -> socket.socket:
    """Bound but not yet listening: a taken port stops the start before any download does."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise InputError(
            f"cannot listen on {host}:{port}: {error.strerror}; choose another with PORT or --port"
        ) from error
    return listener


def _web_server(listener: socket.socket) -> Any:
    import waitress
    from django.urls import get_resolver

    from searchclust.searches.waiting import SERVER_THREADS
    from searchclust.wsgi import application

    # Import the views now, and not during the first request.
    get_resolver().check()
    return waitress.create_server(
        application,
        sockets=[listener],
        threads=SERVER_THREADS,
        connection_limit=1000,
        asyncore_use_poll=True,
        ident="SearchClust",
        # Well above the limit, so that it is the site that refuses an upload and names the limit.
        max_request_body_size=10 * limits.UPLOAD_BYTES.value,
        # The access middleware decides how far to trust them.
        clear_untrusted_proxy_headers=False,
    )

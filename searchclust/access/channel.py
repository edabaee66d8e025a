"""Lets the site refuse a body that is too large at once. Waitress would first spool all of it."""

import socket
from contextlib import suppress

from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import RequestEntityTooLarge


class CuttingParser(HTTPRequestParser):
    """Passes on a request past `max_request_body_size` with that length, but with no body."""

    is_cut = False

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        if not isinstance(self.error, RequestEntityTooLarge):
            return consumed
        self.close()
        self.is_cut, self.expect_continue, self.error, self.body_rcv = True, False, None, None
        length = str(self.adj.max_request_body_size)
        self.headers = {**self.headers, "CONTENT_LENGTH": length, "CONNECTION": "close"}
        return len(data)


class CuttingChannel(HTTPChannel):
    """Drops the rest of a cut body. Closing on it would reset the connection and lose the reply."""

    parser_class = CuttingParser
    is_dropping = False
    has_replied = False

    def received(self, data: bytes) -> bool:
        return self.is_dropping or super().received(data)

    def service(self) -> None:
        self.is_dropping = getattr(self.requests[0], "is_cut", False)
        super().service()

    def handle_close(self) -> None:
        if self.is_dropping and not self.has_replied and self.socket:
            self.has_replied, self.will_close = True, False
            with suppress(OSError):
                return self.socket.shutdown(socket.SHUT_WR)
        super().handle_close()

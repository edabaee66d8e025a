"""Replies as Carrot2's server writes them."""

import json
from typing import Any

from django.http import HttpResponse


def reply(content: Any, status: int = 200, indent: bool = False) -> HttpResponse:
    text = json.dumps(
        content,
        ensure_ascii=False,
        indent=2 if indent else None,
        separators=(",", " : " if indent else ":"),
    )
    # Half of a surrogate pair, echoed from the request, goes back as the escape that it came as.
    body = text.encode(errors="backslashreplace")
    return HttpResponse(body, "application/json; charset=UTF-8", status)


def error_reply(message: str, status: int = 400, cause: Exception | None = None) -> HttpResponse:
    """`cause` is named as in Carrot2, but no trace of the server's code is given away."""
    error = {"type": "BAD_REQUEST" if status < 500 else "UNHANDLED_ERROR", "message": message}
    if cause:
        error |= {"exception": type(cause).__name__, "stacktrace": ""}
    return reply(error, status, indent=True)

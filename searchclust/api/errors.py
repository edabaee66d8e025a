"""Turns every refusal into `{"error", "field"}`."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError

from clustering import InputError
from searchclust.access.refusals import refuse


def answer_errors_in_json(api: NinjaAPI) -> None:
    for kind in (InputError, ValidationError, HttpError, Http404):
        api.add_exception_handler(kind, _answer)


def _answer(request: HttpRequest, error: Any) -> HttpResponse:
    # Ninja wraps whatever the body's parser raises.
    if isinstance(error, HttpError) and isinstance(error.__cause__, InputError):
        error = error.__cause__
    if isinstance(error, InputError):
        return refuse(request, 400, str(error), error.field)
    if isinstance(error, ValidationError):
        first = error.errors[0]
        # The location is "body" and the view's argument, or "query", and then the field.
        place = first["loc"][2:3] if first["loc"][0] == "body" else first["loc"][1:2]
        field = str(place[0]) if place else "body"
        problem = first["msg"] if place else "must be a JSON object"
        return refuse(request, 400, f"{field}: {problem}", field)
    if isinstance(error, Http404):
        return refuse(request, 404, "not found: it never was, or has expired or been deleted")
    return refuse(request, error.status_code, str(error))

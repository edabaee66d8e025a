"""How a page answers an input that it cannot take."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from clustering import InputError
from searchclust.searches import service


def refuse(request: HttpRequest, message: str, status: int, search_id: str = "") -> HttpResponse:
    context = {"message": message, "search_id": search_id, "query": request.GET.get("q", "")}
    return render(request, "pages/refused.html", context, status=status)


def explains_refusals(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def explaining(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            return view(request, **arguments)
        except InputError as error:
            return refuse(request, service.explain(error), 400, arguments.get("search_id", ""))

    return explaining

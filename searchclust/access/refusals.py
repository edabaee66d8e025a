"""One refusal, in the shape that the caller of each address expects."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from searchclust.carrot2.replies import error_reply


def is_for_programs(request: HttpRequest) -> bool:
    return request.path_info.startswith(("/api/", "/service/"))


def refuse(request: HttpRequest, status: int, message: str, field: str = "") -> HttpResponse:
    if request.path_info.startswith("/service/"):
        return error_reply(message, status)
    if is_for_programs(request) or not request.accepts("text/html"):
        return JsonResponse({"error": message, "field": field}, status=status)
    return render(request, "access/refused.html", {"message": message}, status=status)

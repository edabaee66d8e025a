"""Taking a file or pasted text: receive it, show how it was read, then cluster it."""

from typing import Any
from urllib.parse import urlencode

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_http_methods

from clustering import DEFAULT_METHOD, METHODS, Document, InputError, clean
from searchclust import formats, limits
from searchclust.files import choices
from searchclust.files.models import Upload
from searchclust.formats.messages import excerpt
from searchclust.searches import service
from searchclust.searches.middleware import OwnedRequest
from searchclust.searches.models import Search

RESULTS_SHOWN = 4


@require_http_methods(["GET", "HEAD", "POST"])
def upload(request: OwnedRequest) -> HttpResponse:
    if request.method != "POST":
        return _upload_page(request)
    try:
        name, data = _received(request)
        lists = formats.read_bytes(data, name, choices.options_from(QueryDict()))
        if not any(listing.documents for listing in lists):
            raise InputError(gettext("There are no results in it, only a header or an empty list."))
        if len(lists) == 1 and lists[0].result:
            return redirect("pages:results", _store(request, name, lists[0], lists[0].query).pk)
    except InputError as error:
        return _upload_page(request, explained(error), 400)
    return redirect("files:preview", Upload.hold(request.owner, name, data).pk)


@require_http_methods(["GET", "HEAD", "POST"])
@cache_control(private=True)
def preview(request: OwnedRequest, upload_id: str) -> HttpResponse:
    waiting = Upload.objects.filter(pk=upload_id, owner=request.owner, expires__gt=timezone.now())
    if not (held := waiting.first()):
        problem = gettext("That file is no longer here: it waits for an hour. Send it again.")
        return _upload_page(request, problem, 404)
    fields = request.POST if request.method == "POST" else request.GET
    if "update" in request.POST:
        kept = {key: fields[key] for key in fields if key not in ("csrfmiddlewaretoken", "update")}
        return redirect(f"{request.path}?{urlencode(kept)}")
    context: dict[str, Any] = _form_context(held, fields)
    try:
        lists = formats.read_bytes(bytes(held.data), held.name, choices.options_from(fields))
        listing = choices.chosen_list(lists, fields)
        context |= _list_context(lists, listing, fields)
        if request.method == "POST":
            search = _store(request, held.name, listing, context["query"], context["method"])
            waiting.update(search=search)
            return redirect("pages:results", search.pk)
    except InputError as error:
        context["problem"] = explained(error)
    return render(
        request, "files/preview.html", context, status=400 if "problem" in context else 200
    )


def _received(request: OwnedRequest) -> tuple[str, bytes]:
    file, text = request.FILES.get("file"), request.POST.get("text", "")
    if file and text.strip():
        raise InputError(gettext("Send a file or pasted text, not both."))
    if isinstance(file, UploadedFile):
        return excerpt(file.name, 200), file.read()
    if text.strip():
        # The byte-order mark leaves no doubt about the encoding.
        return gettext("Pasted text"), text.encode("utf-8-sig")
    raise InputError(gettext("Choose a file, or paste some text."))


def _store(
    request: OwnedRequest,
    name: str,
    listing: formats.ResultList,
    query: str,
    method: str = DEFAULT_METHOD,
) -> Search:
    return service.store(
        listing.documents,
        owner=request.owner,
        query=query,
        name=name,
        meta={"subtopics": listing.subtopics} if listing.subtopics else None,
        extras=listing.extras,
        result=listing.result,
        requests=[service.Request(method)],
    )


def _upload_page(request: OwnedRequest, problem: str = "", status: int = 200) -> HttpResponse:
    context = {
        "problem": problem,
        "text": request.POST.get("text", ""),
        "most_bytes": limits.UPLOAD_BYTES.value,
        "most_size": f"{limits.UPLOAD_BYTES.value / limits.MIB:g} MiB",
        "most_results": limits.DOCUMENTS.value,
        "too_large": service.explain(limits.LimitError(limits.UPLOAD_BYTES)),
    }
    return render(request, "files/upload.html", context, status=status)


def _form_context(held: Upload, fields: QueryDict) -> dict[str, Any]:
    return {
        "name": held.name,
        "reading": {name: fields[name] for name in choices.READING if fields.get(name)},
        "method": fields.get("method") or DEFAULT_METHOD,
        "methods": list(METHODS),
        "roles": choices.ROLES,
        "encodings": choices.ENCODINGS,
        "text_formats": choices.TEXT_FORMATS,
    }


def _list_context(
    lists: list[formats.ResultList], listing: formats.ResultList, fields: QueryDict
) -> dict[str, Any]:
    return {
        "listing": listing,
        "lists": [excerpt(each.query or each.id) for each in lists] if len(lists) > 1 else [],
        "query": fields.get("query", listing.query),
        "columns": choices.column_rows(listing),
        "notes": [note.translated(gettext) for note in listing.notes],
        "results": [
            Document(excerpt(clean(title), 150), excerpt(clean(snippet), 220), excerpt(url, 150))
            for title, snippet, url in listing.documents[:RESULTS_SHOWN]
        ],
    }


def explained(error: InputError) -> str:
    """A refusal in the reader's language."""
    if isinstance(error, formats.FileError):
        values = {"name": error.source, "cause": error.message.translated(gettext)}
        return gettext("%(name)s: %(cause)s") % values
    return service.explain(error)

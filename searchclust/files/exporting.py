"""A search's folders, as its page shows them, in a file."""

from pathlib import PurePath
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext
from django.views.decorators.http import require_safe

from searchclust import formats
from searchclust.pages.refusals import explains_refusals
from searchclust.pages.shown import clustering_as_shown
from searchclust.searches import service
from searchclust.sources import SOURCES


@require_safe
@explains_refusals
def export(request: HttpRequest, search_id: str, format_name: str) -> HttpResponse:
    if format_name not in formats.WRITERS:
        raise Http404
    search, entry = service.find(search_id), formats.WRITERS[format_name]
    result = clustering_as_shown(request, search)
    meta: Any = search.meta
    sources = map(SOURCES.get, search.answered)
    listing = formats.ResultList(
        service.documents(search),
        id=search.name,
        query=search.query,
        extras=[extra if isinstance(extra, dict) else {} for extra in service.extras(search)],
        subtopics=meta.get("subtopics", {}),
        credit=" ".join(gettext(source.credit) for source in sources if source and source.credit),
    )
    response = HttpResponse(formats.write(entry.name, listing, result, gettext), entry.media_type)
    stem = slugify(search.query or PurePath(search.name).stem, allow_unicode=True)[:60]
    name = "-".join(filter(None, (stem, "folders"))) + entry.suffixes[0]
    response["Content-Disposition"] = str(content_disposition_header(True, name))
    return response

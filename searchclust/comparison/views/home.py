"""The comparison's landing page, which also starts its searches."""

from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from searchclust.comparison import judgements
from searchclust.comparison.columns import query_string, read_columns
from searchclust.comparison.models import GoldFile
from searchclust.pages.checks import chosen_sources
from searchclust.pages.refusals import explains_refusals
from searchclust.searches import service
from searchclust.searches.middleware import OwnedRequest


@require_safe
@explains_refusals
def home(request: OwnedRequest) -> HttpResponse:
    if query := request.GET.get("q", "").strip():
        columns = read_columns(request.GET)
        search = service.start_search(
            query,
            [source.name for source in chosen_sources(request.GET)],
            owner=request.owner,
            requests=[column.request() for column in columns],
            fall_back=True,
        )
        return redirect(reverse("comparison:compare", args=[search.id]) + query_string(columns))
    files = GoldFile.objects.filter(owner=request.owner).annotate(lists=Count("judgements"))
    context = {
        "judgements": judgements.owned_by(request.owner).filter(file=None).order_by("-changed"),
        "files": files.order_by("-created"),
    }
    return render(request, "comparison/home.html", context)

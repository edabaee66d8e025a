"""/healthz: 200 only when a search can be served."""

from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from searchclust.access.rates import uncounted
from searchclust.celery import broker_is_up
from searchclust.searches.models import Worker


@login_not_required
@uncounted
@require_safe
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    # A worker shows that it lives by writing to the database, so this tests writing too.
    try:
        database, workers = True, Worker.alive().count()
    except Error:
        database, workers = False, 0
    parts = {"database": database, "broker": broker_is_up(), "workers": workers}
    is_well = all(parts.values())
    return JsonResponse(
        {"status": "ok" if is_well else "down", **parts}, status=200 if is_well else 503
    )

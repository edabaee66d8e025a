"""What the comparison's views have in common."""

from django.core.exceptions import PermissionDenied

from searchclust.comparison.columns import Column
from searchclust.searches import service
from searchclust.searches.middleware import OwnedRequest
from searchclust.searches.models import Grouping, Search

# How long one request waits for the worker before it shows what there is.
PATIENCE = 1.5


def grouped(
    search: Search, columns: list[Column], *, explain: bool = True, retry: bool = False
) -> list[Grouping]:
    """A grouping for each column, from one task on one Corpus. Slow ones come back unfinished."""
    groupings = service.group(search, [column.request(explain) for column in columns], retry=retry)
    service.wait(search, groupings, seconds=PATIENCE)
    return groupings


def find_own(request: OwnedRequest, search_id: str) -> Search:
    search = service.find(search_id)
    if not search.belongs_to(request.owner):
        raise PermissionDenied
    return search

"""Accepting work: a search to fetch, a list to store, groupings to make."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext_noop

from clustering import Clustering, Document
from clustering.errors import InputError
from searchclust import sources as source_table
from searchclust.searches import dispatch, lists
from searchclust.searches.keeping import Gone, expiry
from searchclust.searches.models import Grouping, Search, Status, after
from searchclust.searches.requests import Request, check_documents, checked_query, digest, one_line

# A dragged slider makes a grouping at each step. Past this many, a search drops its oldest.
MOST_GROUPINGS = 300
# A long list's groupings are large, so it keeps as many as hold this many positions.
MOST_POSITIONS = 2_000_000

BY_DEFAULT = (Request(),)


def start_search(
    query: str,
    sources: str | Iterable[str] | None = (),
    *,
    owner: str,
    options: Mapping[str, Any] | None = None,
    count: int | str | None = None,
    requests: Sequence[Request] = BY_DEFAULT,
    fall_back: bool = False,
) -> Search:
    """With `fall_back`, the library answers when the default source cannot."""
    if not (query := checked_query(query)):
        raise InputError(gettext_noop("the query is empty"), "query")
    chosen = source_table.choose(sources)
    names = [source.name for source in chosen]
    asked = {
        "query": query,
        "sources": names,
        "options": source_table.check_options(chosen, options),
        "wanted": source_table.COUNT.parse(count),
        "may_fall_back": fall_back,
    }
    search = Search(owner=owner, fetch_key=digest(asked), **asked)
    if seconds := source_table.storage_limit(names):
        search.storable_until = after(seconds)
    groupings = [request.fields() for request in requests]
    dispatch.check_room()
    with transaction.atomic():
        _insert(search, groupings)
    dispatch.announce(search.pk)
    return search


def store(
    documents: Sequence[Document],
    *,
    owner: str,
    query: str = "",
    name: str = "",
    meta: Mapping[str, Any] | None = None,
    extras: Sequence[Any] | None = None,
    result: Clustering | None = None,
    requests: Sequence[Request] = BY_DEFAULT,
    kept: bool = True,
    only_for: float | None = None,
) -> Search:
    """Store a given list until it is deleted, or `only_for` so many seconds."""
    check_documents(documents)
    search = Search(
        owner=owner,
        query=checked_query(query),
        name=one_line(name),
        meta=meta or {},
        kept=kept,
        storable_until=after(only_for) if only_for else None,
        **Search.done(),
        count=len(documents),
        outcome="complete" if documents else "empty",
    )
    if result:
        ready = {**Grouping.done(), "result": result.to_dict()}
        held = {"key": "imported", "imported": True, "kept": True}
        groupings = [{"method": one_line(result.method)[:40], "parameters": {}, **ready, **held}]
    elif groupings := [request.fields(len(documents)) for request in requests]:
        dispatch.check_room()
    with transaction.atomic():
        _insert(search, groupings)
        lists.write(search.pk, documents, extras or ())
    if requests and not result:
        dispatch.announce(search.pk)
    return search


def refresh(search: Search, owner: str) -> Search:
    """The same search, fetched anew. The old one stays, as edits and judgements point into it."""
    if not search.sources:
        raise InputError(gettext_noop("This list came from a file, so it cannot be fetched again."))
    return start_search(
        search.query,
        search.sources,
        owner=owner,
        options=search.options,
        count=search.wanted,
        requests=[Request(search.method, search.parameters)] if search.method else [],
        fall_back=search.may_fall_back,
    )


def group(
    search: Search, requests: Sequence[Request], *, retry: bool = False, filters: Any = None
) -> list[Grouping]:
    """One grouping for each request, made together. Those asked for before are reused."""
    size = search.count if search.status == Status.DONE else None
    wanted = [request.fields(size, filters) for request in requests]
    stored = search.groupings.filter(key__in=[fields["key"] for fields in wanted])
    found = {grouping.key: grouping for grouping in stored.all()}
    failed = [key for key, grouping in found.items() if retry and grouping.status == Status.FAILED]
    if new := [
        fields for fields in wanted if fields["key"] not in found or fields["key"] in failed
    ]:
        dispatch.check_room()
        with transaction.atomic():
            if not Search.objects.select_for_update().filter(pk=search.pk).values("pk"):
                raise Gone
            _make_room(search, list(found), failed)
            _add_groupings(search, new)
            found = {grouping.key: grouping for grouping in stored.all()}
        dispatch.announce(search.pk)
    return [found[fields["key"]] for fields in wanted]


def first_grouping(search: Search) -> Grouping | None:
    return search.groupings.order_by("pk").first()


def _insert(search: Search, groupings: Sequence[dict[str, Any]]) -> None:
    if groupings:
        search.method, search.parameters = groupings[0]["method"], groupings[0]["parameters"]
    search.expires = expiry(search)
    search.save(force_insert=True)
    # The first is what the API answers with, so it is never dropped.
    _add_groupings(
        search, [{**fields, "kept": True} for fields in groupings[:1]] + [*groupings[1:]]
    )


def _add_groupings(search: Search, groupings: Sequence[dict[str, Any]]) -> None:
    rows = [Grouping(search=search, **fields) for fields in groupings]
    Grouping.objects.bulk_create(rows, ignore_conflicts=True)


def _make_room(search: Search, reused: list[str], retried: list[str]) -> None:
    if retried:
        search.groupings.filter(key__in=retried, status=Status.FAILED).update(
            **Grouping.requeued(), attempts=0
        )
    most = min(MOST_GROUPINGS, MOST_POSITIONS // max(search.count, 1))
    spare = search.groupings.exclude(Q(kept=True) | Q(key__in=reused)).order_by("-pk")
    if oldest := list(spare.values_list("pk", flat=True)[most:]):
        Grouping.objects.filter(pk__in=oldest).delete()

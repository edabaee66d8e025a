"""The process that groups one long list for a worker: see `searches.isolation`."""

import json
import os
import sys

from searchclust.startup import end_with_parent, start_django

NICENESS = 5


def main(search_id: str, grouping_ids: list[int], address: str) -> None:
    end_with_parent()
    os.nice(NICENESS)
    start_django()
    from searchclust.searches import grouping, lists, signals
    from searchclust.searches.models import Search

    for search in Search.objects.filter(pk=search_id):
        if batch := grouping.orders(search.groupings.filter(pk__in=grouping_ids)):
            documents = lists.documents(search, batch[0]["subset"])
            grouping.make(search, documents, batch, lambda: signals.send(address, search_id))


if __name__ == "__main__":
    main(*json.loads(sys.argv[1]))

"""A long list is grouped in a process of its own, one at a time and at a low priority.

So it holds up no other search, can be stopped at its time limit, and gives its memory back.
"""

import json
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress

from django.conf import settings

from searchclust.searches import grouping
from searchclust.searches.models import Job, Search, Status
from searchclust.searches.problems import problem
from searchclust.searches.waiting import release_database

_only_one = threading.Lock()


def try_to_make(search: Search, batch: Sequence[grouping.Fields], address: str) -> bool:
    """False if another long list is being grouped, in which case the batch stays queued."""
    if not _only_one.acquire(blocking=False):
        return False
    try:
        if claimed := grouping.claim(batch):
            release_database()
            reason = _run(search, [fields["id"] for fields in claimed], address)
            grouping.rows(claimed).filter(status=Status.RUNNING).update(**Job.failed(reason))
    finally:
        _only_one.release()
    return True


def _run(search: Search, grouping_ids: list[int], address: str) -> dict[str, object]:
    """Returns the reason for whatever the process leaves unfinished."""
    limit = settings.CONFIG.task_timeout
    order = json.dumps([search.pk, grouping_ids, address])
    command = [sys.executable, "-P", "-m", "searchclust.long_list", order]
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as process:
        with suppress(subprocess.TimeoutExpired):
            # It is the kernel that kills a process which asks for too much memory.
            return problem("memory" if process.wait(limit) == -9 else "internal")
        process.kill()
    return problem("timed_out", seconds=round(limit))

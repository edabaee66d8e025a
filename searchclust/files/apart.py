"""A large file is read in a process of its own, one at a time and at a low priority.

In one of the web server's threads it would hold the interpreter's lock, and so every other request.
"""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import get_context
from typing import Any, TypeVar

from django.utils.translation import gettext

from clustering import InputError

T = TypeVar("T")

# Below this, reading takes less time than starting a process.
LARGE_BYTES = 500_000
NICENESS = 5

_only_one = threading.Lock()


def read_apart(read: Callable[..., T], data: bytes, *arguments: Any) -> T:
    """`read(data, *arguments)`, which may not need Django."""
    if len(data) < LARGE_BYTES:
        return read(data, *arguments)
    with _only_one, ProcessPoolExecutor(1, get_context("spawn"), os.nice, (NICENESS,)) as pool:
        try:
            return pool.submit(read, data, *arguments).result()
        except BrokenProcessPool:
            raise InputError(gettext("The server could not read so large a file.")) from None

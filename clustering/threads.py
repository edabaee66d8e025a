"""Small matrices lose by threads, and one thread gives the same sums on every machine."""

from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController


def one_thread() -> AbstractContextManager[object]:
    return _pools().limit(limits=1)


@cache
def _pools() -> ThreadpoolController:
    """Finding them means searching every loaded library."""
    return ThreadpoolController()

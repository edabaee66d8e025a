"""One-time loading of dictionaries and models, which a list's time leaves out."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from time import perf_counter
from typing import TypeVar, cast

Loader = TypeVar("Loader", bound=Callable[..., object])


class _Loading(threading.local):
    ms = 0.0


_spent = _Loading()


def clock() -> float:
    """Milliseconds, standing still while this thread is loading."""
    return 1000 * perf_counter() - _spent.ms


@contextmanager
def off_the_clock() -> Iterator[None]:
    stopped = clock()
    yield
    _spent.ms = 1000 * perf_counter() - stopped


def loaded_once(load: Loader) -> Loader:
    return cast(Loader, cache(off_the_clock()(load)))

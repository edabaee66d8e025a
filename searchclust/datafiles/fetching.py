"""Fetching several data files at once, and remembering which could not be had."""

import shutil
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from threading import Event

import click
from filelock import FileLock
from tqdm import tqdm

from clustering.datafiles import DataFile
from clustering.errors import InputError
from clustering.resources import Resources, download_folder


def fetch(entries: Sequence[DataFile], *, retry: bool = True) -> dict[str, str]:
    """Fetch those that are missing, and give the cause of each failure by its name.

    Without `retry`, one that failed before is passed over.
    """

    def pending() -> list[DataFile]:
        absent = (entry for entry in entries if not Resources.default().find(entry.name))
        return [entry for entry in absent if retry or not last_failure(entry)]

    if not pending():
        return {}
    with _exclusively(download_folder()):
        # Another process may have done the work while this one waited for the lock.
        return _fetch_together(pending())


def last_failure(entry: DataFile) -> str:
    """Why the last attempt to fetch it failed; empty if it did not."""
    try:
        return _failure_note(entry).read_text("utf-8", "replace")
    except OSError:
        return ""


def _fetch_together(entries: list[DataFile]) -> dict[str, str]:
    """Side by side, so that blocked origins cost one time-out in all."""
    if not entries:
        return {}
    click.echo(f"Fetching {', '.join(entry.name for entry in entries)}", err=True)
    interrupted = Event()
    with ThreadPoolExecutor(len(entries)) as pool:
        try:
            causes = list(pool.map(partial(_attempt, interrupted), entries, range(len(entries))))
        finally:
            interrupted.set()
    return {entry.name: cause for entry, cause in zip(entries, causes, strict=True) if cause}


def _attempt(interrupted: Event, entry: DataFile, line: int) -> str:
    from searchclust.datafiles.download import DownloadError, download

    look = {"unit": "B", "unit_scale": True, "position": line, "leave": False, "disable": None}
    with tqdm(desc=entry.name, total=int(entry.megabytes * 1e6), **look) as bar:
        try:
            download(entry, download_folder(), bar, interrupted)
        except DownloadError as error:
            # Ctrl-C says nothing about the origin.
            if not interrupted.is_set():
                with suppress(OSError):
                    _failure_note(entry).write_text(str(error), "utf-8")
            return str(error)
    _failure_note(entry).unlink(missing_ok=True)
    return ""


def _failure_note(entry: DataFile) -> Path:
    return download_folder() / f".{entry.name}.failed"


@contextmanager
def _exclusively(folder: Path) -> Iterator[None]:
    lock = FileLock(folder / ".lock")
    try:
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(exist_ok=True)
        lock.acquire()
    except OSError as error:
        raise InputError(f"cannot write in {folder}: {error.strerror}") from error
    try:
        for left_by_a_killed_run in folder.glob(".part-*"):
            shutil.rmtree(left_by_a_killed_run, ignore_errors=True)
        yield
    finally:
        lock.release()

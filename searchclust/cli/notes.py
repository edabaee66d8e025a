"""What commands tell the person, on standard error: notes and progress."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import click

from clustering import Clustering
from clustering.datafiles import DATA_FILES
from searchclust import formats
from searchclust.formats.export import CONTROLS

# Below this many documents, the work ends before a progress bar could be read.
LONG_WORK = 5000


def printable(text: str) -> str:
    """One line that a terminal shows and does not obey."""
    return CONTROLS.sub("", text.replace("\n", " ").replace("\t", " "))


def note(text: object) -> None:
    """A line for the person, on standard error."""
    click.echo(printable(str(text)), err=True)


def reading_notes(lists: Sequence[formats.ResultList]) -> list[str]:
    """Which columns were used, and what was guessed or left out."""
    notes = []
    for listing in lists:
        if len(listing.names) > 1 or listing.header:
            title, text, url = (" + ".join(names) or "none" for names in listing.columns.values())
            notes.append(f"Columns: title = {title}; text = {text}; url = {url}")
        prefix = f"{listing.id}: " if len(lists) > 1 else ""
        notes += [f"{prefix}{message}" for message in listing.notes]
    return list(dict.fromkeys(notes))


def note_missing(results: Iterable[Clustering]) -> None:
    for name in dict.fromkeys(name for result in results for name in result.missing):
        note(f"Done without a data file. To add it, run: {DATA_FILES[name].remedy}")


@contextmanager
def progress_bar(documents: int) -> Iterator[Callable[[str, int, int], None] | None]:
    """A `progress` for the library, if the work is long and somebody is watching."""
    if documents < LONG_WORK or not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    with tqdm(leave=False, bar_format="{l_bar}{bar}| {elapsed}") as bar:

        def show(stage: str, done: int, total: int) -> None:
            bar.total, bar.n = total, done
            bar.set_description(stage)

        yield show

"""Ranking the library's documents for a query, by BM25."""

import sqlite3
from collections.abc import Iterator

from clustering.text import fold
from searchclust.sources.library import database
from searchclust.sources.library.terms import match_expression
from searchclust.sources.notices import SourceError
from searchclust.sources.queries import required_words
from searchclust.sources.snippets import snippet_cutter
from searchclust.sources.source import Page, Request
from searchclust.sources.text import document

TITLE_WEIGHT = 4.0
# FTS5 scores every match, so this bounds the time that a very common word takes.
MOST_SCORED = 5000


def search(request: Request) -> Iterator[Page]:
    try:
        with database.reading() as connection:
            if not (connection and connection.execute("SELECT 1 FROM documents").fetchone()):
                raise SourceError("library_empty")
            page = _find(connection, request.query, request.count)
    except database.LibraryError as error:
        raise SourceError("library_unreadable") from error
    yield page


def _find(connection: sqlite3.Connection, query: str, count: int) -> Page:
    if not required_words(query):
        return Page([], total=0)
    match = match_expression(query)
    counting = "SELECT count(*) FROM fulltext WHERE fulltext MATCH ?"
    (total,) = connection.execute(counting, [match]).fetchone()
    ids = _titled(connection, query, count)
    if total > MOST_SCORED:
        ids += _best(connection, f"title : ({match})", count)
    if len(set(ids)) < count:
        ids += _best(connection, match, count)
    ids = list(dict.fromkeys(ids))[:count]
    reading = "SELECT title, text, url FROM documents WHERE id = ?"
    rows = [connection.execute(reading, [id]).fetchone() for id in ids]
    snippet = snippet_cutter(query)
    found = [document(title, snippet(text), url) for title, text, url in rows]
    return Page(found, total=total)


def _titled(connection: sqlite3.Connection, query: str, count: int) -> list[int]:
    """Documents whose title is the query. BM25 alone puts any shorter mention above them."""
    rows = connection.execute(
        "SELECT id FROM documents WHERE title COLLATE NOCASE IN (?, ?) LIMIT ?",
        [query, fold(query), count],
    )
    return [id for (id,) in rows]


def _best(connection: sqlite3.Connection, match: str, count: int) -> list[int]:
    """The best of the MOST_SCORED matches that were indexed last."""
    rows = connection.execute(
        """SELECT id FROM (
            SELECT rowid AS id, bm25(fulltext, ?, 1) AS score FROM fulltext
            WHERE fulltext MATCH ? ORDER BY rowid DESC LIMIT ?
        ) ORDER BY score, id LIMIT ?""",
        [TITLE_WEIGHT, match, MOST_SCORED, count],
    )
    return [id for (id,) in rows]

"""The record of a graph: each document's text and triples, and the files that hold it."""

import os
import sqlite3
import zlib
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import msgspec

from kgx.errors import GraphError
from kgx.files import RECORD, exists
from kgx.model import Document
from kgx.store.folder import FORMAT, check_format

_SCHEMA = f"""
BEGIN;
CREATE TABLE documents (key TEXT PRIMARY KEY, fingerprint TEXT NOT NULL,
                        document BLOB NOT NULL, turtle BLOB NOT NULL);
CREATE INDEX documents_by_fingerprint ON documents (fingerprint);
-- Paths are the system's bytes. `stamp` changes when the file does.
CREATE TABLE files (path BLOB PRIMARY KEY, stamp TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE sources (path BLOB, id TEXT, key TEXT, PRIMARY KEY (path, id, key)) WITHOUT ROWID;
CREATE INDEX sources_by_key ON sources (key);
-- The documents whose triples in the published index may be out of date.
CREATE TABLE pending (key TEXT PRIMARY KEY) WITHOUT ROWID;
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class Entry(NamedTuple):
    """A document, packed for the record."""

    key: str
    id: str
    document: bytes
    turtle: bytes

    @classmethod
    def pack(cls, key: str, document: Document, turtle: str) -> "Entry":
        content = msgspec.json.encode(
            Document("", document.text, "", document.date, document.marks)
        )
        return cls(key, document.id, zlib.compress(content, 1), zlib.compress(turtle.encode(), 1))


@contextmanager
def open_record(folder: Path) -> Iterator["Record"]:
    try:
        with closing(sqlite3.connect(folder / RECORD)) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            check_format(folder, version)
            if not version:
                database.executescript(_SCHEMA)
            yield Record(database)
    except sqlite3.OperationalError as error:  # Locked, read-only, or out of space.
        raise GraphError(f"{folder / RECORD}: {error}; put this right and try again") from error
    except sqlite3.DatabaseError as error:
        remedy = "restore it from a backup, or build into a new folder"
        raise GraphError(f"{folder / RECORD}: {error}; {remedy}") from error


class Record:
    """Changes are one transaction until `commit`."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._db = database

    def commit(self) -> None:
        self._db.commit()

    def _column(self, query: str, *values: object) -> list[str]:
        return [value for (value,) in self._db.execute(query, values)]

    def is_current(self, path: Path, stamp: str) -> bool:
        query = "SELECT stamp FROM files WHERE path = ?"
        return self._column(query, os.fsencode(path)) == [stamp]

    def sources(self, path: Path) -> set[tuple[str, str]]:
        """The id and key of each document that a file held."""
        query = "SELECT id, key FROM sources WHERE path = ?"
        return set(self._db.execute(query, [os.fsencode(path)]))

    def put(self, entry: Entry, fingerprint: str) -> bool:
        """Store a document's triples. Tell whether its content is new."""
        known = self._column("SELECT fingerprint FROM documents WHERE key = ?", entry.key)
        if known != [fingerprint]:
            values = entry.key, fingerprint, entry.document, entry.turtle
            self._db.execute("REPLACE INTO documents VALUES (?, ?, ?, ?)", values)
            self._db.execute("REPLACE INTO pending VALUES (?)", [entry.key])
        return not known

    def link(
        self,
        path: Path,
        stamp: str,
        added: Collection[tuple[str, str]],
        dropped: Collection[tuple[str, str]],
    ) -> None:
        """Note which documents a file now holds, and which it holds no more."""
        name, run = os.fsencode(path), self._db.executemany
        if not self.is_current(path, stamp):
            self._db.execute("REPLACE INTO files VALUES (?, ?)", (name, stamp))
        run("INSERT INTO sources VALUES (?, ?, ?)", [(name, *source) for source in added])
        run("DELETE FROM sources WHERE (path, id, key) = (?, ?, ?)", [(name, *s) for s in dropped])
        run("REPLACE INTO pending VALUES (?)", [(key,) for _, key in (*added, *dropped)])

    def forget_moved(self, key: str) -> None:
        """A document that has just been found in a file has left those that no longer exist."""
        for name in self._column("SELECT DISTINCT path FROM sources WHERE key = ?", key):
            if not exists(name):
                self._db.execute("DELETE FROM sources WHERE path = ? AND key = ?", (name, key))
                self._db.execute("DELETE FROM files WHERE path = ?", [name])
                self._db.execute("REPLACE INTO pending VALUES (?)", [key])

    def drop_orphans(self) -> None:
        """Drop the documents that no file accounts for: the earlier selves of changed ones."""
        self._db.execute(
            "DELETE FROM documents WHERE key IN pending"
            " AND NOT EXISTS (SELECT * FROM sources WHERE sources.key = documents.key)"
        )

    def stale(self, fingerprint: str) -> list[str]:
        """The keys of the documents that another profile, base or release extracted."""
        query = "SELECT key FROM documents WHERE fingerprint < ?1 OR fingerprint > ?1"
        return self._column(query, fingerprint)

    def documents(self, keys: Collection[str]) -> Iterator[Document]:
        for _, sources, content in self._unpack("document", keys):
            document = msgspec.json.decode(content, type=Document)
            yield replace(document, id=sources[0][0], source=sources[0][1])

    def keys(self) -> list[str]:
        return self._column("SELECT key FROM documents")

    def pending(self) -> list[str]:
        return self._column("SELECT key FROM pending")

    def clear_pending(self) -> None:
        self._db.execute("DELETE FROM pending")

    def triples(self, keys: Collection[str]) -> Iterator[tuple[str, list[tuple[str, str]], bytes]]:
        """The key, the ids and paths, and the Turtle of stored documents."""
        return self._unpack("turtle", keys)

    def _unpack(
        self, column: str, keys: Collection[str]
    ) -> Iterator[tuple[str, list[tuple[str, str]], bytes]]:
        run = self._db.execute
        for key in keys:
            rows = run("SELECT id, path FROM sources WHERE key = ?", [key])
            if sources := [(name, os.fsdecode(path)) for name, path in rows]:
                (packed,) = run(f"SELECT {column} FROM documents WHERE key = ?", [key]).fetchone()
                yield key, sources, zlib.decompress(packed)

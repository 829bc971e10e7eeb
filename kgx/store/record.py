"""The record of a graph: each document's text and triples, and the files that hold it."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
import zstandard

from kgx.errors import GraphError
from kgx.files import RECORD, exists
from kgx.model import Document
from kgx.store.folder import FORMAT, OWN_RECORD, check_format

_SCHEMA = f"""
BEGIN;
-- The blobs are Zstandard frames.
CREATE TABLE documents (key TEXT PRIMARY KEY, fingerprint TEXT NOT NULL,
                        turtle BLOB NOT NULL, rows BLOB NOT NULL, document BLOB NOT NULL);
CREATE INDEX documents_by_fingerprint ON documents (fingerprint);
-- Paths are the system's bytes. `stamp` changes when the file does.
CREATE TABLE files (path BLOB PRIMARY KEY, stamp TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE sources (path BLOB, id TEXT, key TEXT, PRIMARY KEY (path, id, key)) WITHOUT ROWID;
CREATE INDEX sources_by_key ON sources (key);
-- The documents whose triples in the published index may be out of date.
CREATE TABLE pending (key TEXT PRIMARY KEY) WITHOUT ROWID;
-- What a removal was asked to remove, until no index holds it.
CREATE TABLE removing (name BLOB PRIMARY KEY) WITHOUT ROWID;
PRAGMA application_id = {int.from_bytes(OWN_RECORD)};
PRAGMA user_version = {FORMAT};
COMMIT;
"""
# What is deleted is overwritten. Readers are shut out only while a commit is written.
_SETTINGS = "PRAGMA secure_delete = ON; PRAGMA cache_spill = OFF; PRAGMA cache_size = -32000"
_SECONDS_TO_WAIT = 60


class Source(NamedTuple):
    path: str
    id: str
    key: str


class Entry(NamedTuple):
    """A document, packed for the record."""

    key: str
    id: str
    turtle: bytes
    rows: bytes
    document: bytes


class Packer:
    def __init__(self) -> None:
        self._compress = zstandard.ZstdCompressor(level=1, write_checksum=True).compress

    def entry(self, key: str, document: Document, turtle: str, rows: str) -> Entry:
        bare = msgspec.json.encode(Document("", document.text, "", document.date, document.marks))
        return Entry(key, document.id, *map(self._compress, (turtle.encode(), rows.encode(), bare)))


@contextmanager
def open_record(folder: Path) -> Iterator["Record"]:
    try:
        with closing(sqlite3.connect(folder / RECORD, _SECONDS_TO_WAIT)) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            check_format(folder, version)
            database.executescript(_SETTINGS if version else f"{_SETTINGS}; {_SCHEMA}")
            yield Record(database)
    except sqlite3.OperationalError as error:  # Locked, read-only, or out of space.
        raise GraphError(f"{folder / RECORD}: {error}; put this right and try again") from error
    except (sqlite3.DatabaseError, zstandard.ZstdError) as error:
        remedy = "restore it from a backup, or build into a new folder"
        raise GraphError(f"{folder / RECORD}: {error}; {remedy}") from error


class Record:
    """Changes are one transaction until `commit`."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._db = database
        self._decompress = zstandard.ZstdDecompressor().decompress

    def commit(self) -> None:
        self._db.commit()

    def _column(self, query: str, *values: object) -> list[str]:
        return [value for (value,) in self._db.execute(query, values)]

    def files(self) -> dict[str, tuple[str | None, int]]:
        """Each file's stamp, and the number of its documents."""
        query = (
            "SELECT path, stamp, count(*) FROM sources LEFT JOIN files USING (path) GROUP BY path"
        )
        return {os.fsdecode(path): (stamp, n) for path, stamp, n in self._db.execute(query)}

    def held_by(self, path: str) -> set[tuple[str, str]]:
        """The id and key of each document that a file held."""
        query = "SELECT id, key FROM sources WHERE path = ?"
        return set(self._db.execute(query, [os.fsencode(path)]))

    def sources(self) -> list[Source]:
        rows = self._db.execute("SELECT path, id, key FROM sources")
        return [Source(os.fsdecode(path), name, key) for path, name, key in rows]

    def keys(self) -> list[str]:
        """Of the documents that a file accounts for, in order."""
        return self._column("SELECT DISTINCT key FROM sources ORDER BY key")

    def names(self, key: str) -> list[tuple[str, str]]:
        """The ids under which files hold a document, each with the file's path."""
        rows = self._db.execute("SELECT id, path FROM sources WHERE key = ?", [key])
        return [(name, os.fsdecode(path)) for name, path in rows]

    def holds(self, key: str) -> bool:
        return bool(self._column("SELECT 1 FROM documents WHERE key = ?", key))

    def put(self, entry: Entry, fingerprint: str) -> None:
        query = "SELECT fingerprint FROM documents WHERE key = ?"
        if self._column(query, entry.key) != [fingerprint]:
            values = entry.key, fingerprint, entry.turtle, entry.rows, entry.document
            self._db.execute("REPLACE INTO documents VALUES (?, ?, ?, ?, ?)", values)
            self._db.execute("REPLACE INTO pending VALUES (?)", [entry.key])

    def stamp(self, path: str, stamp: str) -> None:
        if self._column("SELECT stamp FROM files WHERE path = ?", os.fsencode(path)) != [stamp]:
            self._db.execute("REPLACE INTO files VALUES (?, ?)", (os.fsencode(path), stamp))

    def link(self, source: Source) -> None:
        values = os.fsencode(source.path), source.id, source.key
        if self._db.execute("INSERT OR IGNORE INTO sources VALUES (?, ?, ?)", values).rowcount:
            self._db.execute("REPLACE INTO pending VALUES (?)", [source.key])

    def unlink(self, sources: Iterable[Source]) -> None:
        """Forget that files held some documents. A build that meets them will read them again."""
        for path, name, key in sources:
            place = os.fsencode(path)
            query = "DELETE FROM sources WHERE (path, id, key) = (?, ?, ?)"
            self._db.execute(query, (place, name, key))
            self._db.execute("DELETE FROM files WHERE path = ?", [place])
            self._db.execute("REPLACE INTO pending VALUES (?)", [key])

    def forget_moved(self, key: str) -> None:
        """A document that has just been found in a file has left those that no longer exist."""
        self.unlink(Source(path, name, key) for name, path in self.names(key) if not exists(path))

    def stale(self, fingerprint: str) -> list[str]:
        """The keys of the documents that another profile, base or release extracted."""
        query = """SELECT key FROM documents WHERE (fingerprint < ?1 OR fingerprint > ?1)
            AND EXISTS (SELECT * FROM sources WHERE sources.key = documents.key)"""
        return self._column(query, fingerprint)

    def document(self, key: str) -> Document | None:
        """Under one of its names, if it still has any."""
        query = """SELECT document, id, path FROM documents LEFT JOIN sources USING (key)
            WHERE key = ? LIMIT 1"""
        for packed, name, path in self._db.execute(query, [key]).fetchall():
            document = msgspec.json.decode(self._decompress(packed), type=Document)
            return replace(document, id=name or "", source=os.fsdecode(path or ""))
        return None

    def packed(self, column: Literal["turtle", "rows"], key: str) -> bytes:
        query = f"SELECT {column} FROM documents WHERE key = ?"
        frame: bytes = self._db.execute(query, [key]).fetchone()[0]
        return frame

    def unpacked(self, column: Literal["turtle", "rows"], key: str) -> bytes:
        return self._decompress(self.packed(column, key))

    def pending(self) -> list[str]:
        return self._column("SELECT key FROM pending")

    def removing(self) -> set[str]:
        return set(map(os.fsdecode, self._column("SELECT name FROM removing")))

    def note_removal(self, names: Iterable[str]) -> None:
        self._db.executemany("REPLACE INTO removing VALUES (?)", [[os.fsencode(n)] for n in names])

    def settle(self) -> None:
        """Once an index is published, drop the documents that no file accounts for."""
        self._db.execute(
            "DELETE FROM documents WHERE key IN pending"
            " AND NOT EXISTS (SELECT * FROM sources WHERE sources.key = documents.key)"
        )
        self._db.execute("DELETE FROM pending")
        self._db.execute("DELETE FROM removing")
        self.commit()

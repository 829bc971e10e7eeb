"""The record of a graph: each document's text and triples, and the files that hold it."""

import os
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
import zstandard

from kgx.errors import GraphError
from kgx.files import RECORD
from kgx.model import Document
from kgx.store.folder import FORMAT, OWN_RECORD, check_format
from kgx.store.paths import Place, moved

_SCHEMA = f"""
BEGIN;
-- The blobs are Zstandard frames.
CREATE TABLE documents (key TEXT PRIMARY KEY, fingerprint TEXT NOT NULL, notes BLOB NOT NULL,
                        turtle BLOB NOT NULL, rows BLOB NOT NULL, document BLOB NOT NULL);
CREATE INDEX documents_by_fingerprint ON documents (fingerprint);
-- Paths are the system's bytes. `stamp` changes when the file does.
CREATE TABLE files (path BLOB PRIMARY KEY, route BLOB NOT NULL, stamp TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE sources (path BLOB, id TEXT, key TEXT, PRIMARY KEY (path, id, key)) WITHOUT ROWID;
CREATE INDEX sources_by_key ON sources (key);
-- The files that a build has read. They reach the graph only if a build of them finishes.
CREATE TABLE readings (path BLOB PRIMARY KEY, stamp TEXT, id TEXT, key TEXT) WITHOUT ROWID;
-- Where the folder was when the paths were written, and the index that `sources` describes.
CREATE TABLE graph (home BLOB NOT NULL, generation INTEGER NOT NULL);
INSERT INTO graph VALUES (x'', 0);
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


class File(NamedTuple):
    place: Place
    stamp: str
    documents: int


class Entry(NamedTuple):
    """A document, packed for the record."""

    key: str
    id: str
    notes: bytes
    """What the groups across documents are made from. Empty if the profile has none."""
    turtle: bytes
    rows: bytes
    document: bytes


class Packer:
    def __init__(self) -> None:
        self._compress = zstandard.ZstdCompressor(level=1, write_checksum=True).compress

    def entry(self, key: str, document: Document, notes: bytes, turtle: str, rows: str) -> Entry:
        bare = msgspec.json.encode(
            Document("", document.text, "", document.date, document.marks, document.chains)
        )
        packed = map(self._compress, (turtle.encode(), rows.encode(), bare))
        return Entry(key, document.id, notes and self._compress(notes), *packed)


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
        self.commit, self.rollback = database.commit, database.rollback
        self.changed: set[str] = set()
        """The keys of the documents that have gained or lost a file."""

    def _column(self, query: str, *values: object) -> list[str]:
        return [value for (value,) in self._db.execute(query, values)]

    @property
    def generation(self) -> int:
        return int(self._column("SELECT generation FROM graph")[0])

    def move_to(self, folder: Path) -> None:
        """Follow the files that have come along with the graph's folder."""
        old, new = os.fsdecode(self._column("SELECT home FROM graph")[0]), os.path.realpath(folder)
        if old == new:
            return
        files = self.files().values()
        there = moved({path for file in files for path in file.place}, old, new)
        for place, stamp, _ in files:
            now = Place(*(there.get(path, path) for path in place))
            self.stamp(now, stamp)
            values = os.fsencode(now.path), os.fsencode(place.path)
            self._db.execute("UPDATE OR REPLACE sources SET path = ? WHERE path = ?", values)
        self._db.execute("UPDATE graph SET home = ?", [os.fsencode(new)])
        self.commit()

    def files(self) -> dict[str, File]:
        """By path."""
        query = (
            "SELECT path, route, stamp, count(*) FROM files JOIN sources USING (path) GROUP BY 1"
        )
        rows = self._db.execute(query)
        files = (File(Place(os.fsdecode(p), os.fsdecode(r)), stamp, n) for p, r, stamp, n in rows)
        return {file.place.path: file for file in files}

    def held_by(self, path: str) -> set[Source]:
        rows = self._db.execute("SELECT id, key FROM sources WHERE path = ?", [os.fsencode(path)])
        return {Source(path, *row) for row in rows}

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

    def stamps(self, key: str) -> dict[Path, str]:
        """Of the files that hold a document."""
        query = "SELECT path, stamp FROM sources JOIN files USING (path) WHERE key = ? ORDER BY id"
        return {Path(os.fsdecode(path)): stamp for path, stamp in self._db.execute(query, [key])}

    def holds(self, key: str) -> bool:
        return bool(self._column("SELECT 1 FROM documents WHERE key = ?", key))

    def put(self, entry: Entry, fingerprint: str) -> None:
        query = "SELECT fingerprint FROM documents WHERE key = ?"
        if self._column(query, entry.key) != [fingerprint]:
            values = entry.key, fingerprint, *entry[2:]
            self._db.execute("REPLACE INTO documents VALUES (?, ?, ?, ?, ?, ?)", values)

    def note_reading(self, source: Source, stamp: str) -> None:
        values = os.fsencode(source.path), stamp, source.id, source.key
        self._db.execute("REPLACE INTO readings VALUES (?, ?, ?, ?)", values)

    def reading(self, path: str, stamp: str) -> list[Source]:
        """What an unfinished build found in a file that has not changed since."""
        query = "SELECT id, key FROM readings WHERE path = ? AND stamp = ?"
        return [Source(path, *row) for row in self._db.execute(query, (os.fsencode(path), stamp))]

    def stamp(self, place: Place, stamp: str) -> None:
        """The stamp "" has the next build read the file again."""
        self._db.execute(
            "INSERT INTO files VALUES (?1, ?2, ?3) ON CONFLICT (path)"
            " DO UPDATE SET route = ?2, stamp = ?3 WHERE (route, stamp) != (?2, ?3)",
            (*map(os.fsencode, place), stamp),
        )

    def link(self, sources: Iterable[Source]) -> None:
        for path, name, key in sources:
            self._db.execute("INSERT INTO sources VALUES (?, ?, ?)", (os.fsencode(path), name, key))
            self.changed.add(key)

    def unlink(self, sources: Iterable[Source]) -> None:
        """Forget that files held some documents. A build that meets them will read them again."""
        for path, name, key in sources:
            query = "DELETE FROM sources WHERE (path, id, key) = (?, ?, ?)"
            self._db.execute(query, (os.fsencode(path), name, key))
            self._db.execute("UPDATE files SET stamp = '' WHERE path = ?", [os.fsencode(path)])
            self.changed.add(key)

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

    def notes(self) -> Iterator[bytes]:
        """Of the documents that a file accounts for, in order."""
        query = """SELECT notes FROM documents WHERE length(notes)
            AND EXISTS (SELECT * FROM sources WHERE sources.key = documents.key) ORDER BY key"""
        return (self._decompress(packed) for (packed,) in self._db.execute(query))

    def settle(self, generation: int, spared: Collection[str]) -> None:
        """Commit what a new index was made from, and drop all that no file accounts for."""
        unheld = self._column("SELECT key FROM documents EXCEPT SELECT key FROM sources")
        dropped = [[key] for key in unheld if key not in spared]
        self._db.executemany("DELETE FROM documents WHERE key = ?", dropped)
        self._db.execute("DELETE FROM files WHERE path NOT IN (SELECT path FROM sources)")
        self._db.execute("DELETE FROM readings")
        self._db.execute("UPDATE graph SET generation = ?", [generation])
        self.commit()

"""The words of a graph's documents, for free-text search.

SQLite indexes each word as it is spelt. A table of stems then gives the spellings of a word that is
searched for, so that case, accents and plurals fold as they do in names.
"""

import re
import shutil
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from functools import lru_cache
from itertools import product
from math import prod
from pathlib import Path
from threading import Lock

from kgx.errors import UsageError
from kgx.lexicon.language import SOFT_HYPHEN, Language, lower, normalized, unaccented

_SCHEMA = """
-- A number is never given twice, as the words of a dropped document stay until a fresh index.
CREATE TABLE documents (id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE);
CREATE TABLE spellings (stem TEXT, word TEXT, PRIMARY KEY (stem, word)) WITHOUT ROWID;
CREATE VIRTUAL TABLE texts USING fts5(
    text, content = '', columnsize = 0, tokenize = 'unicode61 remove_diacritics 0');
INSERT INTO texts (texts, rank) VALUES ('hashsize', 32000000), ('automerge', 0);
"""
_FOUND = "SELECT key FROM texts JOIN documents ON id = texts.rowid WHERE texts MATCH ?"
_BROKEN = re.compile(r"-[ \t]*\n[ \t]*(?=[a-zà-ÿ])")
_PART = re.compile(r'["“«]([^"”»]*)["”»]|([^\W_]+)')
_WORD = re.compile(r"[^\W_]+")
_MOST_WORDS, _MOST_SPELLINGS = 30, 500


def write(
    path: Path,
    last: Path | None,
    dropped: Collection[str],
    added: Iterable[tuple[str, str]],
    language: Language,
) -> None:
    """Index the texts of some keys, afresh or in a copy of the `last` index."""
    if last:
        shutil.copyfile(last, path)
    with closing(sqlite3.connect(path)) as database:
        database.executescript(f"PRAGMA journal_mode = OFF; {'' if last else _SCHEMA}")
        database.create_function("stem", 1, language.stem)
        database.executemany("DELETE FROM documents WHERE key = ?", ([key] for key in dropped))
        for key, text in added:
            number = database.execute("INSERT INTO documents (key) VALUES (?)", [key]).lastrowid
            whole = _BROKEN.sub("", text).replace(SOFT_HYPHEN, "")
            database.execute("INSERT INTO texts (rowid, text) VALUES (?, ?)", (number, whole))
        database.executescript(
            "CREATE VIRTUAL TABLE temp.words USING fts5vocab(main, texts, row);"
            "INSERT OR IGNORE INTO spellings SELECT stem(term), term FROM words"
        )


class Words:
    """Several threads may search at once."""

    def __init__(self, path: Path, language: Language) -> None:
        self._language, self._lock = language, Lock()
        address = f"{path.as_uri()}?immutable=1&mode=ro"
        self._db = sqlite3.connect(address, uri=True, check_same_thread=False)
        self._db.execute("SELECT 1 FROM spellings LIMIT 0")
        self.containing = lru_cache(32)(self._containing)

    def _containing(self, words: str) -> frozenset[str]:
        """The keys of the documents that have all the words, and each phrase in quotes."""
        words = normalized("NFC", words)
        if not 0 < len(_WORD.findall(words)) <= _MOST_WORDS:
            raise UsageError(f"a text to search for takes 1 to {_MOST_WORDS} words")
        with self._lock:
            parts = [
                list(self._alternatives(*part))
                for part in _PART.findall(words)
                if _WORD.search("".join(part))
            ]
            if not all(parts):
                return frozenset()
            query = " AND ".join(f"({' OR '.join(part)})" for part in parts)
            return frozenset(key for (key,) in self._db.execute(_FOUND, [query]))

    def _alternatives(self, phrase: str, word: str) -> Iterator[str]:
        forms = [self._spellings(w, inflected=bool(word)) for w in _WORD.findall(phrase or word)]
        if prod(map(len, forms)) > _MOST_SPELLINGS:
            raise UsageError(f'the phrase "{phrase}" is too long to search for; shorten it')
        return (f'"{" ".join(spelling)}"' for spelling in product(*forms))

    def _spellings(self, word: str, inflected: bool) -> list[str]:
        language, typed = self._language, lower(word)
        query = "SELECT word FROM spellings WHERE stem = ?"
        return [
            found
            for (found,) in self._db.execute(query, [language.stem(word)])
            if (inflected or unaccented(lower(found)) == unaccented(typed))
            and (found == typed or found not in language.ordinary)
        ]

"""The tables of `syntax.toml`."""

import tomllib
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from threading import Lock

import snowballstemmer

_TABLES = tomllib.loads(Path(__file__).with_name("syntax.toml").read_text(encoding="utf-8"))
_ARCS = _TABLES["arcs"]

CLASSES = {tag: name for name, tags in _TABLES["classes"].items() for tag in tags.split()}
CHUNKS = {part: name for name, parts in _TABLES["chunks"].items() for part in parts.split()}
NEGATIONS = frozenset(_TABLES["negations"].split())
RENAMED: dict[str, str] = _ARCS["renamed"]
OBJECTS, CASES, DROPPED, BESIDE, MODIFIERS = (
    frozenset(_ARCS[key].split()) for key in ("objects", "cases", "dropped", "beside", "modifiers")
)


def usual_parser(language: str) -> str:
    return str(_TABLES["languages"].get(language.partition("-")[0], {}).get("parser", ""))


@cache
def stemmer(language: str) -> Callable[[str], str]:
    """Words of a language that has none stay whole."""
    if not (known := _TABLES["languages"].get(language.partition("-")[0])):
        return str
    snowball, lock = snowballstemmer.stemmer(known["stemmer"]), Lock()

    @lru_cache(100_000)
    def stem(word: str) -> str:
        with lock:
            return str(snowball.stemWord(word))

    return stem


def family(arc: str) -> str:
    """An arc's type, without its preposition or conjunction."""
    return arc.partition("_")[0]

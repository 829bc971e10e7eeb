"""Divide a corpus's documents among folds."""

import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import dropwhile
from pathlib import Path
from typing import TypeVar

from kgx.errors import InputError, UsageError
from kgx.read.table import SEPARATORS, split
from kgx.read.text import read_text

T = TypeVar("T")
Progress = Callable[[int, int], None]
_FOLD = re.compile(r"([0-9]{1,6})(?:[.,]0+)?")


def assign(names: Iterable[str], folds: int | str | Path) -> dict[str, int]:
    """Dealt at random, the same at each run, or as a file of documents and folds says."""
    documents = list(dict.fromkeys(names))
    if not isinstance(folds, int):
        return _read(Path(folds), documents)
    if not 2 <= folds <= len(documents):
        raise UsageError(f"--folds takes 2 or more, and at most the {len(documents)} documents")
    random.Random(0).shuffle(documents)
    return {document: place % folds for place, document in enumerate(documents)}


def splits(
    items: Sequence[T], places: Sequence[int], progress: Progress
) -> Iterator[tuple[int, list[T], list[T]]]:
    """Each fold's number, the items of the other folds, and its own."""
    numbers, placed = sorted(set(places)), list(zip(items, places, strict=True))
    for done, fold in enumerate(numbers, 1):
        yield fold, [i for i, at in placed if at != fold], [i for i, at in placed if at == fold]
        progress(done, len(numbers))


def _rows(path: Path) -> list[tuple[int, str, int | None]]:
    """Each line, id and fold, by the separator that gives the most folds."""
    text, readings, unclosed = read_text(path), [], None
    for separator in f"{SEPARATORS} ":
        try:
            rows = split(text, separator, path)
            readings.append([(line, *_row(cells, separator)) for line, cells in rows])
        except InputError as fault:
            unclosed = fault
    if unclosed and not readings:
        raise unclosed
    return max(readings, key=lambda rows: sum(fold is not None for _, _, fold in rows))


def _row(cells: list[str], separator: str) -> tuple[str, int | None]:
    """Further columns are notes, but between spaces the id is all that precedes the fold."""
    filled = list(filter(None, map(str.strip, cells)))
    name, fold, *_ = (" ".join(filled[:-1]), filled[-1]) if separator == " " else (*filled, "")
    return name, int(found[1]) if name and (found := _FOLD.fullmatch(fold)) else None


def _read(path: Path, documents: Sequence[str]) -> dict[str, int]:
    folds: dict[str, int] = {}
    known = set(documents)
    for line, name, fold in dropwhile(lambda row: row[1] not in known, _rows(path)):
        if fold is None:
            raise InputError(path, "expected a document's id and the number of its fold", line)
        if folds.setdefault(name, fold) != fold:
            raise InputError(path, f'"{name}" is in two folds; keep one', line)
    for document in documents:
        if document not in folds:
            raise InputError(path, f'no fold for the document "{document}"; add it')
    if len({folds[document] for document in documents}) < 2:
        raise InputError(path, "all the documents are in one fold; give two or more")
    return {document: folds[document] for document in documents}

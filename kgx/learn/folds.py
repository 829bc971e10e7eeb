"""Divide a corpus's documents among folds."""

import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from kgx.errors import InputError, UsageError
from kgx.read.text import read_text

T = TypeVar("T")
Progress = Callable[[int, int], None]
_LINE = re.compile(r'"?(.*?)"?\s*[\s,;]\s*"?([0-9]{1,6})"?')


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


def _read(path: Path, documents: Sequence[str]) -> dict[str, int]:
    folds: dict[str, int] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if found := _LINE.fullmatch(line.strip()):
            if folds.setdefault(found[1], int(found[2])) != int(found[2]):
                raise InputError(path, f'"{found[1]}" is in two folds; keep one', number)
        elif folds and line.strip(" \t,;"):  # What comes before the first is a heading.
            raise InputError(path, "expected a document's id and the number of its fold", number)
    for document in documents:
        if document not in folds:
            raise InputError(path, f'no fold for the document "{document}"; add it')
    if len({folds[document] for document in documents}) < 2:
        raise InputError(path, "all the documents are in one fold; give two or more")
    return {document: folds[document] for document in documents}

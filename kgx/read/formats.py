"""Choose a file's reader by its extension."""

import os
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from kgx.errors import InputError
from kgx.model import Document
from kgx.read.jsonl import records
from kgx.read.text import EMPTY, read_bytes, refusal

# Each module has `load(data, path) -> Content`, and is imported when its first file is met.
_LOADERS = {
    ".txt": "plain",
    ".text": "plain",
    ".md": "plain",
    ".pdf": "pdf",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".xml": "xml",
}
_JSON_LINES = (".jsonl", ".ndjson")


def readable(path: Path) -> bool:
    """Whether the extension is that of a format that kgx reads."""
    return path.suffix.lower() in _LOADERS or holds_many(path)


def holds_many(path: Path) -> bool:
    """Whether the file holds one document a line."""
    return path.suffix.lower() in _JSON_LINES


def read(path: Path, *, language: str = "en") -> Iterator[Document | InputError]:
    """The file's documents, with an error in place of each that cannot be used.

    `language` is the ISO 639-1 code of the language in which scanned pages are read.
    """
    try:
        data = content(path)
    except InputError as error:
        yield error
    else:
        yield from parse(data, path, language=language)


def parse(data: bytes, path: Path, *, language: str = "en") -> Iterator[Document | InputError]:
    """As `read`, from the file's `content`. `path` is only a name: it need not exist here."""
    try:
        if holds_many(path):
            yield from records(data, path)
        else:
            loader = import_module(f"kgx.read.{_LOADERS[path.suffix.lower()]}")
            text, marks = loader.load(data, path)
            yield Document(_name(path), text, str(path), marks=marks)
    except InputError as error:
        yield error


def content(path: Path) -> bytes:
    """The bytes of a file that kgx can read, or an InputError."""
    try:
        if path.is_dir():
            os.scandir(path).close()
            raise InputError(path, "a folder, not a file; give the files that it holds")
        path.stat()
    except OSError as error:
        raise refusal(path, error) from error
    if not readable(path):
        kind = f"{path.suffix} files" if path.suffix else "files without an extension"
        raise InputError(
            path,
            f"cannot read {kind}; save it as text (.txt), PDF (.pdf), HTML (.html), "
            "XML (.xml) or JSON Lines (.jsonl)",
        )
    if not path.is_file():
        raise InputError(path, "a pipe or a device, not a file; save its content to a file")
    if data := read_bytes(path):
        return data
    raise InputError(path, EMPTY)


def _name(path: Path) -> str:
    """The name without its extension. Old archives unpack to names in Windows-1252."""
    raw = os.fsencode(path.stem)
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("cp1252", "replace")

"""Choose a file's reader by its extension."""

import io
import os
import re
import stat
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from kgx.errors import InputError
from kgx.model import Document
from kgx.read import limits
from kgx.read.compose import Content
from kgx.read.jsonl import records
from kgx.read.text import EMPTY, read_bytes, refusal

# Each names a module. Those with a `load` are imported when their first file is met.
_FORMATS = {
    ".txt": "plain",
    ".text": "plain",
    ".md": "plain",
    ".pdf": "pdf",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".xml": "xml",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
}
_NUMBERED = re.compile(r"[0-9]+\.[0-9]+").fullmatch
"""A newswire's file, such as 960114.114, is text and has no extension."""


def format_of(path: Path) -> str | None:
    return "plain" if _NUMBERED(path.name) else _FORMATS.get(path.suffix.lower())


def readable(path: Path) -> bool:
    """Whether the extension is that of a format that kgx reads."""
    return format_of(path) is not None


def holds_many(path: Path) -> bool:
    """Whether the file holds one document a line."""
    return format_of(path) == "jsonl"


def read(path: Path, *, language: str = "en") -> Iterator[Document | InputError]:
    """The file's documents, with an error in place of each that cannot be used.

    `language` is the ISO 639-1 code of the language in which scanned pages are read.
    JSON Lines is read as the documents are asked for, so the file may be of any size.
    """
    try:
        if holds_many(path):
            _check_file(path)
            yield from _stream(path)
        else:
            yield from parse(content(path), path, language=language)
    except InputError as error:
        yield error


def content(path: Path) -> bytes:
    """All the bytes of a file that kgx can read, or an InputError."""
    _check_size(_check_file(path), path)
    if data := read_bytes(path):
        return data
    raise InputError(path, EMPTY)


def parse(data: bytes, path: Path, *, language: str = "en") -> Iterator[Document | InputError]:
    """As `read`, from the file's `content`. `path` is only a name: it need not exist here."""
    try:
        _check_format(path)
        _check_size(len(data), path)
        if holds_many(path):
            yield from records(io.BytesIO(data), path)
        else:
            text, marks = _load(data, path, language)
            limits.check_text(len(text), path)
            yield Document(_name(path), text, str(path), marks=marks)
    except InputError as error:
        yield error


def _load(data: bytes, path: Path, language: str) -> Content:
    kind = format_of(path)
    load = import_module(f"kgx.read.{kind}").load
    loaded: Content = load(data, path, language) if kind == "pdf" else load(data, path)
    return loaded


def _stream(path: Path) -> Iterator[Document | InputError]:
    try:
        with path.open("rb") as file:
            yield from records(file, path)
    except OSError as error:
        raise refusal(path, error) from error


def _check_file(path: Path) -> int:
    """Return its size."""
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            os.scandir(path).close()
            raise InputError(path, "a folder, not a file; give the files that it holds")
    except OSError as error:
        raise refusal(path, error) from error
    _check_format(path)
    if not stat.S_ISREG(status.st_mode):
        raise InputError(path, "a pipe or a device, not a file; save its content to a file")
    return status.st_size


def _check_format(path: Path) -> None:
    if not readable(path):
        kind = f"{path.suffix} files" if path.suffix else "files without an extension"
        raise InputError(
            path,
            f"cannot read {kind}; save it as text (.txt), PDF (.pdf), HTML (.html), "
            "XML (.xml) or JSON Lines (.jsonl)",
        )


def _check_size(size: int, path: Path) -> None:
    kind = format_of(path)
    limit = limits.PDF_FILE if kind == "pdf" else limits.TEXT_FILE
    if size > limit and kind != "jsonl":
        raise limits.exceeded(path, "the file has", limit, "bytes")


def _name(path: Path) -> str:
    """The name without its extension. Old archives unpack to names in Windows-1252."""
    raw = os.fsencode(path.name if _NUMBERED(path.name) else path.stem)
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("cp1252", "replace")

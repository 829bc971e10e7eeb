"""JSON Lines: one {"id", "text", "date"?, "chains"?} object a line."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import msgspec

from kgx.errors import InputError
from kgx.model import Document
from kgx.read import limits
from kgx.read.lines import lines, parsed
from kgx.read.text import EMPTY

_SHAPE = 'write one {"id": ..., "text": ...} object a line'
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True, slots=True, kw_only=True)
class LineDocument(Document):
    """A document that knows its line, for the faults that only extraction finds."""

    line: int


class _Number(str):
    """A JSON number as it was written, so that the id 1.10 stays 1.10."""


_DECODER = json.JSONDecoder(parse_int=_Number, parse_float=_Number, strict=False)


def records(file: BinaryIO, path: Path) -> Iterator[Document | InputError]:
    empty = True
    for found in parsed(lines(file, path), path, lambda line, n: _document(line, path, n), _SHAPE):
        empty = False
        yield found if isinstance(found, InputError) else found[1]
    if empty:
        raise InputError(path, EMPTY)


def _document(line: str, path: Path, number: int) -> Document:
    try:
        record = _DECODER.decode(line)
    except json.JSONDecodeError as error:
        raise ValueError(f"not valid JSON at column {error.colno}; {_SHAPE}") from error
    _check_depth(record)
    if not isinstance(record, dict):
        raise ValueError(f"not a JSON object; {_SHAPE}")
    name, text, date = record.get("id"), record.get("text"), record.get("date")
    for field, value in ("id", name), ("text", text):
        if value is None:
            raise ValueError(f'no "{field}"; {_SHAPE}')
    if not isinstance(name, str) or not name.strip():
        raise ValueError('"id" must be a name or a number')
    if type(text) is not str:
        raise ValueError('"text" must be a string')
    if not text or text.isspace():
        raise ValueError('"text" is empty; fill it, or remove the line')
    if not isinstance(date, str | None):
        raise ValueError('"date" must be a string, such as "2024-05-31"')
    chains = _chains(record.get("chains") or [], text)
    day = _whole(date) if date else None
    return LineDocument(_whole(name), _whole(text), str(path), day, chains=chains, line=number)


def _chains(given: object, text: str) -> tuple[tuple[tuple[int, int], ...], ...]:
    try:
        found = msgspec.convert(given, list[list[tuple[int, int]]], strict=False) if given else []
    except msgspec.ValidationError:
        raise ValueError('"chains" must hold, for each person, a list of [start, end]') from None
    for start, end in (span for chain in found for span in chain):
        if not 0 <= start < end <= len(text) or text[start:end].isspace():
            raise ValueError(f'"chains" has [{start}, {end}], which is no word of the text')
    return tuple(tuple(chain) for chain in found if chain)


def _check_depth(record: object) -> None:
    """The decoder's own limit differs between versions of Python."""
    level = [record]
    for _ in range(limits.JSON_DEPTH):
        level = [
            value
            for holder in level
            if isinstance(holder, dict | list)
            for value in (holder.values() if isinstance(holder, dict) else holder)
            if type(value) in (dict, list)
        ]
        if not level:
            return
    raise RecursionError


def _whole(text: str) -> str:
    """Replace halves of surrogate pairs, which cannot be stored, and keep the offsets."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return str(text)

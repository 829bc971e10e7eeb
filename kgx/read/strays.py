"""Tell the files of a folder that are not documents."""

import re
from pathlib import Path

from kgx.read.formats import format_of
from kgx.read.plain import HEAD, holds_records

_FIRST_TAG = re.compile(rb"<(?:[\w.-]+:)?([\w.-]+)")


def why_skipped(path: Path) -> str | None:
    """None if the file is to be read, even if reading it will fail.

    Only files in the formats that kgx also writes are opened.
    """
    kind = format_of(path)
    try:
        if kind not in (None, "jsonl", "xml") or not path.is_file():
            return None
        if kind is None:
            return "kgx reads text, PDF, HTML, XML and JSON Lines files"
        with path.open("rb") as file:
            output = _output_kind(file.read(HEAD))
    except OSError:
        return None
    return output and f"it holds {output}, which kgx writes; name it as an input to read it"


def _output_kind(head: bytes) -> str | None:
    if holds_records(head):
        return "extraction records"
    if head.startswith(b"<") and (tag := _FIRST_TAG.search(head)) and tag[1] == b"RDF":
        return "RDF/XML"
    return None

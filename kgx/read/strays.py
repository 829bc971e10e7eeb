"""Tell the files of a folder that are not documents."""

import re
from pathlib import Path

from kgx.read.formats import readable

_HEAD = 4096
_RECORD_KEYS = (b'"source":', b'"regions":', b'"issue":', b'"mentions":')
_FIRST_TAG = re.compile(rb"<(?:[\w.-]+:)?([\w.-]+)")


def why_skipped(path: Path) -> str | None:
    """None if the file is to be read, even if reading it will fail."""
    try:
        if not path.is_file():
            return None
        if not readable(path):
            return "kgx reads text, PDF, HTML, XML and JSON Lines files"
        with path.open("rb") as file:
            kind = _output_kind(file.read(_HEAD))
    except OSError:
        return None
    return kind and f"it holds {kind}, which kgx writes; name it as an input to read it"


def _output_kind(head: bytes) -> str | None:
    if head.startswith(b"{") and all(key in head.partition(b"\n")[0] for key in _RECORD_KEYS):
        return "extraction records"
    if head.startswith(b"<") and (tag := _FIRST_TAG.search(head)) and tag[1] == b"RDF":
        return "RDF/XML"
    return None

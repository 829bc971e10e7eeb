"""Plain text, left as it is so that offsets hold in the user's own copy."""

from pathlib import Path

from kgx.errors import InputError
from kgx.read.compose import Content
from kgx.read.text import EMPTY, decode

HEAD = 4096
_RECORD_KEYS = (b'"source":', b'"regions":', b'"issue":', b'"mentions":')


def load(data: bytes, path: Path) -> Content:
    if data.startswith(b"%PDF-"):
        raise InputError(path, "a PDF under another extension; rename it to .pdf")
    if holds_records(data):
        raise InputError(path, "extraction records, which kgx writes; rename it to .jsonl")
    text = decode(data, path)
    if not text or text.isspace():
        raise InputError(path, EMPTY)
    return text, ()


def holds_records(data: bytes) -> bool:
    """Whether it starts as the output of `kgx extract` does."""
    first = data[:HEAD].partition(b"\n")[0]
    return first.startswith(b"{") and all(key in first for key in _RECORD_KEYS)

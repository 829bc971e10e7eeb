"""Plain text, left as it is so that offsets hold in the user's own copy."""

from pathlib import Path

from kgx.errors import InputError
from kgx.read.compose import Content
from kgx.read.text import EMPTY, decode


def load(data: bytes, path: Path) -> Content:
    if data.startswith(b"%PDF-"):
        raise InputError(path, "a PDF under another extension; rename it to .pdf")
    text = decode(data, path)
    if not text or text.isspace():
        raise InputError(path, EMPTY)
    return text, ()

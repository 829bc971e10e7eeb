"""What the forms of corpus share."""

import gzip
import zlib
from io import BytesIO
from pathlib import Path

from kgx.errors import InputError
from kgx.read import limits
from kgx.read.text import EMPTY, decode, read_bytes

_LARGEST = 200_000_000


def corpus_text(path: Path) -> str:
    """A file may be gzipped."""
    data = read_bytes(path)
    if path.suffix.lower() == ".gz":
        try:
            data = gzip.GzipFile(fileobj=BytesIO(data)).read(_LARGEST + 1)
        except (OSError, EOFError, zlib.error):
            raise InputError(path, "not a whole gzip file; fetch it again") from None
    if len(data) > _LARGEST:
        raise limits.exceeded(path, "the corpus has", _LARGEST, "bytes", "take a part of it")
    if not (text := decode(data, path)) or text.isspace():
        raise InputError(path, EMPTY)
    return text


def twice(name: str) -> str:
    return f'the id "{name}" is given twice; rename one'

"""Bytes to text."""

import codecs
from pathlib import Path

from kgx.errors import InputError

EMPTY = "the file is empty; remove it, or fetch it again"

_BLANK = (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_CONTROLS = bytes(range(9)) + bytes(range(14, 32))


def read_text(path: Path) -> str:
    r"""The text of a UTF-8, UTF-16 or Windows-1252 file, without its BOM and with \n newlines."""
    return decode(read_bytes(path), path)


def read_bytes(path: Path) -> bytes:
    """The file's content, or an InputError."""
    try:
        return path.read_bytes()
    except OSError as error:
        raise refusal(path, error) from error


def refusal(path: Path, error: OSError) -> InputError:
    """The system's error, in the user's terms."""
    if isinstance(error, FileNotFoundError):
        return InputError(path, "no such file or folder; check the path")
    if isinstance(error, PermissionError):
        return InputError(path, "permission denied; ask for the right to read it")
    return InputError(path, f"cannot be read: {(error.strerror or str(error)).lower()}")


def decode(data: bytes, path: Path, legacy: str = "cp1252") -> str:
    """As `read_text`. `legacy` is the encoding of what is not Unicode."""
    from bs4.dammit import UnicodeDammit

    if data in _BLANK:
        return ""
    result = UnicodeDammit(data, user_encodings=["utf-8", legacy, "cp1252", "latin-1"])
    text = result.unicode_markup or ""
    if _is_binary(data, text, unicode=str(result.original_encoding).startswith("utf")):
        raise InputError(path, "binary data, not text; check its extension, or save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _is_binary(data: bytes, text: str, *, unicode: bool) -> bool:
    """Text copied out of a PDF may be full of control characters, but it is valid Unicode."""
    if unicode:
        return "\0" in text and text.count("\0") > 4 + len(text) // 4
    return len(data) - len(data.translate(None, _CONTROLS)) > 1 + len(data) // 20

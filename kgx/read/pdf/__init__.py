"""PDF: text in reading order."""

from pathlib import Path

import pypdfium2

from kgx.errors import InputError
from kgx.read.compose import Block, Content, compose


def load(data: bytes, path: Path) -> Content:
    try:
        with pypdfium2.PdfDocument(data) as pdf:
            pages = [page.get_textpage().get_text_range() for page in pdf]
    except pypdfium2.PdfiumError as error:
        raise InputError(path, "damaged PDF; fetch it again") from error
    return compose(Block(p.replace("\r\n", "\n").replace("\ufffe", "-\n")) for p in pages)

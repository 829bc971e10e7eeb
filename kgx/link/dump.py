"""Stream the statements of an RDF file, compressed or not."""

import bz2
import codecs
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from pyoxigraph import Literal, NamedNode, RdfFormat, parse

from kgx.errors import InputError, unknown
from kgx.link.thesaurus import Statement
from kgx.rdf.export import SYNTAXES
from kgx.read.text import refusal

_SYNTAXES = SYNTAXES | {".nq": RdfFormat.N_QUADS, ".trig": RdfFormat.TRIG}
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_NO_BASE = "relative://base/"
"""Lets relative IRIs be parsed, and is then taken off them."""
_DAMAGED = (EOFError, gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, lzma.LZMAError)


def statements(path: Path) -> Iterator[Statement]:
    """Those of the file, or of all the RDF files in a zip archive."""
    suffix = path.suffix.lower()
    try:
        if suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                for name in filter(_is_rdf, map(Path, archive.namelist())):
                    with archive.open(name.as_posix()) as stream:
                        yield from _parsed(stream, name, path / name)
        else:
            with _OPENERS.get(suffix, open)(path, "rb") as stream:
                yield from _parsed(stream, Path(path.stem) if suffix in _OPENERS else path, path)
    except (*_DAMAGED, RuntimeError) as error:  # zipfile's error for a password or a rare method.
        raise InputError(path, f"cannot be unpacked: {error}; fetch it again") from None
    except OSError as error:
        raise refusal(path, error) from None


def _is_rdf(name: Path) -> bool:
    return name.suffix.lower() in _SYNTAXES and not name.name.startswith(".")


def _parsed(stream: IO[bytes], name: Path, path: Path) -> Iterator[Statement]:
    if not (syntax := _SYNTAXES.get(name.suffix.lower())):
        raise InputError(path, unknown("extension", name.suffix, _SYNTAXES))
    if (start := stream.read(len(codecs.BOM_UTF8))) != codecs.BOM_UTF8:
        stream.seek(0)
    try:
        # Lenient, as one odd IRI among millions of triples should not stop a run.
        for subject, predicate, value, _ in parse(stream, syntax, base_iri=_NO_BASE, lenient=True):
            tag = value.language if isinstance(value, Literal) else None
            yield _text(subject), predicate.value, _text(value), tag or ""
    except SyntaxError as error:
        cause = f"not valid {syntax.name}: {error.msg}; mend it, or fetch it again"
        if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or "UTF-8" in error.msg:
            cause = "a thesaurus in another encoding is not read; save it as UTF-8"
        raise InputError(path, cause, error.lineno) from None


def _text(term: object) -> str:
    if isinstance(term, NamedNode):
        return term.value.removeprefix(_NO_BASE).removeprefix("relative:")
    return term.value if isinstance(term, Literal) else str(term)

"""Write triples to a file, in the syntax that its extension names."""

import gzip
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, TYPE_CHECKING, BinaryIO, cast

from pyoxigraph import Quad, RdfFormat, Triple, parse, serialize

from kgx.errors import UsageError, unknown
from kgx.files import Output, writing

if TYPE_CHECKING:
    import rdflib

SYNTAXES = {
    ".ttl": RdfFormat.TURTLE,
    ".nt": RdfFormat.N_TRIPLES,
    ".rdf": RdfFormat.RDF_XML,
    ".owl": RdfFormat.RDF_XML,
    ".xml": RdfFormat.RDF_XML,
    ".jsonld": RdfFormat.JSON_LD,
}


def write(triples: Iterable[Quad], target: Output, prefixes: dict[str, str]) -> None:
    """Stream triples to `target`. A final `.gz` compresses them, and an open file gets Turtle."""
    if (syntax := _syntax(target)) != RdfFormat.TURTLE:
        prefixes = {prefix: iri for prefix, iri in prefixes.items() if prefix}
    with _opened(target) as output:
        serialize(triples, output, syntax, prefixes=prefixes)


def copy(turtle: BinaryIO, target: Output, prefixes: dict[str, str]) -> None:
    """As `write`, from Turtle, which is parsed only for another syntax."""
    if _syntax(target) != RdfFormat.TURTLE:
        write(quads(turtle), target, prefixes)
        return
    with _opened(target) as output:
        shutil.copyfileobj(turtle, output)


def _is_zipped(target: Output) -> bool:
    return isinstance(target, str | Path) and Path(target).suffix.lower() == ".gz"


def _syntax(target: Output) -> RdfFormat:
    path = Path(target if isinstance(target, str | Path) else "stream.ttl")
    suffix = (path.with_suffix("") if _is_zipped(path) else path).suffix.lower()
    if suffix not in SYNTAXES:
        raise UsageError(f"{path}: {unknown('extension', suffix, SYNTAXES)}")
    return SYNTAXES[suffix]


@contextmanager
def _opened(target: Output) -> Iterator[IO[bytes]]:
    with (
        writing(target) as file,
        gzip.GzipFile("", "wb", 4, file, mtime=0)
        if _is_zipped(target)
        else nullcontext(file) as output,
    ):
        yield cast(IO[bytes], output)


def quads(turtle: BinaryIO) -> Iterable[Quad]:
    """Of Turtle that kgx wrote, whose IRIs need no check."""
    return parse(turtle, RdfFormat.TURTLE, lenient=True)


def to_rdflib(
    triples: Iterable[Quad] | Iterable[Triple], prefixes: dict[str, str]
) -> "rdflib.Graph":
    import rdflib

    graph = rdflib.Graph()
    for prefix, iri in prefixes.items():
        graph.bind(prefix, iri)
    return graph.parse(data=serialize(triples, format=RdfFormat.N_TRIPLES), format="nt")

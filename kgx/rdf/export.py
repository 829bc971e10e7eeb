"""Write triples to a file, in the syntax that its extension names."""

import gzip
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import IO, TYPE_CHECKING, cast

from pyoxigraph import Quad, RdfFormat, Triple, serialize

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
    path = Path(target if isinstance(target, str | Path) else "stream.ttl")
    zipped = path.suffix.lower() == ".gz"
    suffix = (path.with_suffix("") if zipped else path).suffix.lower()
    if suffix not in SYNTAXES:
        raise UsageError(f"{path}: {unknown('extension', suffix, SYNTAXES)}")
    if SYNTAXES[suffix] != RdfFormat.TURTLE:
        prefixes = {prefix: iri for prefix, iri in prefixes.items() if prefix}
    with (
        writing(target) as file,
        gzip.GzipFile("", "wb", 4, file, mtime=0) if zipped else nullcontext(file) as output,
    ):
        serialize(triples, cast(IO[bytes], output), SYNTAXES[suffix], prefixes=prefixes)


def to_rdflib(
    triples: Iterable[Quad] | Iterable[Triple], prefixes: dict[str, str]
) -> "rdflib.Graph":
    import rdflib

    graph = rdflib.Graph()
    for prefix, iri in prefixes.items():
        graph.bind(prefix, iri)
    return graph.parse(data=serialize(triples, format=RdfFormat.N_TRIPLES), format="nt")

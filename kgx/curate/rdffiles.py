"""RDF files to and from rdflib. Oxigraph parses them, since it never fetches anything."""

import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from pyoxigraph import RdfFormat, parse
from rdflib import Graph
from rdflib.exceptions import ParserError

from kgx.curate.entries import Entries
from kgx.errors import InputError
from kgx.rdf import export
from kgx.rdf.terms import PREFIXES
from kgx.read.text import read_text

_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")


def read(path: Path) -> Graph:
    text = _DECLARATION.sub("", read_text(path))  # It may name the encoding that the file had.
    syntax = export.SYNTAXES.get(path.suffix.lower(), RdfFormat.TURTLE)
    if syntax == RdfFormat.RDF_XML and text.lstrip().startswith(("@", "PREFIX", "#")):
        syntax = RdfFormat.TURTLE  # Ontology editors save any syntax as .owl.
    try:
        quads = parse(text, syntax, base_iri=path.resolve().as_uri())
        return export.to_rdflib([quad.triple for quad in quads], {})
    except SyntaxError as error:
        cause = f"not valid {syntax.name}: {error.msg}; mend it, or save it again as Turtle"
        raise InputError(path, cause, error.lineno) from None
    except ParserError as error:
        raise InputError(path, f"{error}; take the spaces out of its IRIs") from None


def write(ntriples: bytes, path: Path, base: str) -> None:
    """In order, so that one dictionary always gives the same file."""
    lines: Iterable[bytes] = sorted(ntriples.split(b"\n"))
    prefixes = {name: PREFIXES[name] for name in ("owl", "rdf", "rdfs", "skos")} | {"": base}
    export.write(parse(b"\n".join(lines), RdfFormat.N_TRIPLES), path, prefixes)


def local_names(entries: Entries) -> dict[str, str]:
    """The last part of each entry's IRI. Different labels get different ones."""
    return {
        key: quote(entry.label, safe=" ").replace("_", "%5F").replace(".", "%2E").replace(" ", "_")
        for key, entry in entries.items()
    }

"""Write the answer to a query in the syntaxes of the SPARQL protocol."""

from collections.abc import Iterable, Sequence
from tempfile import TemporaryFile
from typing import BinaryIO

from pyoxigraph import (
    QueryBoolean,
    QueryResultsFormat,
    QuerySolutions,
    QueryTriples,
    RdfFormat,
    parse_query_results,
)

_Results = QueryResultsFormat
FOR_ROWS = [_Results.JSON, _Results.XML, _Results.CSV, _Results.TSV]
FOR_TRIPLES = [RdfFormat.TURTLE, RdfFormat.N_TRIPLES, RdfFormat.RDF_XML, RdfFormat.JSON_LD]


def write(
    results: QuerySolutions | QueryBoolean | QueryTriples, file: BinaryIO, wanted: Sequence[str]
) -> str | None:
    """Return the first of the `wanted` media types that suits, or None if none does."""
    for name in wanted:
        if isinstance(results, QueryTriples):
            if syntax := next((s for s in FOR_TRIPLES if _is_named(s, name)), None):
                results.serialize(file, syntax)
                return syntax.media_type
        elif form := next((f for f in FOR_ROWS if _is_named(f, name)), None):
            results.serialize(file, form)
            return form.media_type
    return None


def write_rows(
    columns: Sequence[str],
    rows: Iterable[Sequence[str | None]],
    file: BinaryIO,
    wanted: Sequence[str],
) -> str | None:
    """As `write`, for terms as Turtle spells them. Oxigraph takes solutions only from a file."""
    with TemporaryFile() as draft:
        draft.write("\t".join(f"?{name}" for name in columns).encode() + b"\n")
        draft.writelines(("\t".join([c or "" for c in row]) + "\n").encode() for row in rows)
        draft.seek(0)
        return write(parse_query_results(draft, _Results.TSV), file, wanted)


def _is_named(syntax: QueryResultsFormat | RdfFormat, name: str) -> bool:
    if name.endswith("/*"):
        return name == "*/*" or syntax.media_type.startswith(name[:-1])
    return type(syntax).from_media_type(name) == syntax

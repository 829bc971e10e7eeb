"""A document's page, with its evidence marked, and its original file."""

import re
from collections.abc import Iterator, Sequence

from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, Response

from kgx.explore.families import WHOLE
from kgx.explore.selection import variable
from kgx.model import Document
from kgx.output.highlights import Highlight, pieces
from kgx.web.views import Data
from kgx.web.visit import Visit

_KEY = re.compile("[0-9a-f]+")
_UNREADABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ue000-\uf8ff]|\(cid:\d{1,5}\)")


def _facts(visit: Visit, key: str) -> tuple[str, dict[str, str]]:
    """The IRI and properties of a document. The record also holds some that the graph has left."""
    explorer = visit.explorer
    iri = explorer.document_iri(key)
    if not (_KEY.fullmatch(key) and (answer := explorer.answer(explorer.queries.of_node(iri)))):
        raise HTTPException(404)
    return iri, {re.split("[#/]", str(name))[-1]: str(value) for name, value, _ in answer.rows}


def data(visit: Visit, key: str) -> Data:
    explorer = visit.explorer
    sparql = explorer.queries.of_document(_facts(visit, key)[0], explorer.families)
    return Data(sparql, explorer.answer(sparql))


def show(visit: Visit, key: str) -> Response:
    iri, facts = _facts(visit, key)
    document, original = visit.explorer.stored(key)
    reports = list(visit.explorer.answer(data(visit, key).sparql))
    if visit.explorer.persons:  # What is said of one person stays together.
        persons = list(dict.fromkeys(row[variable(WHOLE)] for row in reports))
        reports.sort(key=lambda row: persons.index(row[variable(WHOLE)]))
    chosen = f"{iri}/{visit.option('report')}"
    spans = [
        Highlight(
            int(r["start"] or 0),
            int(r["end"] or 0),
            "chosen" if r["report"] == chosen else "evidence",
        )
        for r in reports
    ]
    values = {"facts": facts, "reports": reports, "chosen": chosen, "has_original": bool(original)}
    return visit.page("document", 200, key=key, pieces=_styled(document, spans), **values)


def original(visit: Visit, key: str) -> Response:
    """Always a download, of no type: a browser must not run what it holds."""
    _facts(visit, key)
    _, path = visit.explorer.stored(key)
    if not path:
        raise HTTPException(410, visit.say("no-original"))
    name = path.name.encode(errors="replace").decode()
    headers = {"content-security-policy": "sandbox; default-src 'none'"}
    return FileResponse(path, 200, headers, "application/octet-stream", filename=name)


def _styled(document: Document, evidence: Sequence[Highlight]) -> Iterator[tuple[str, list[str]]]:
    marks = (Highlight(mark.start, mark.end, mark.kind) for mark in document.marks)
    for _, piece, over in pieces(document.text, [*evidence, *marks]):
        yield _UNREADABLE.sub(" ", piece), sorted({highlight.style for highlight in over})

"""The pages of concepts, and the completion of their names."""

from collections import defaultdict
from typing import NamedTuple
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, Response

from kgx.explore.charts import times
from kgx.explore.charts.chart import Subject
from kgx.explore.concepts import Entry
from kgx.explore.families import REGION, RELATION, Facet, Family
from kgx.rdf.terms import PREFIXES
from kgx.web.views import Data
from kgx.web.visit import Visit

_SKOS = PREFIXES["skos"]
_LONGEST_TYPED = 100


class Company(NamedTuple):
    """What a concept was reported with, in one other role."""

    role: str
    subject: Subject
    filters: dict[str, str]
    counts: list[tuple[Entry, list[object], str]]


def complete(visit: Visit) -> Response:
    typed = (visit.option("text") or "")[:_LONGEST_TYPED]
    found = visit.explorer.concepts.complete(visit.option("type") or "", typed) if typed else []
    return JSONResponse([{"label": entry.label, "name": name} for entry, name in found])


def index(visit: Visit, kind: str | None) -> Response:
    explorer = visit.explorer
    kinds = [name for name, listed in explorer.settings.types.items() if listed.dictionary]
    if (kind := kind or next(iter(kinds), "")) not in kinds:
        raise HTTPException(404)
    return visit.page("concepts", kind=kind, kinds=kinds, entries=explorer.concepts.of_type(kind))


def find(visit: Visit, kind: str, slug: str) -> Entry:
    for entry in visit.explorer.concepts.of_type(kind):
        if entry.slug == slug:
            return entry
    raise HTTPException(404)


def data(visit: Visit, entry: Entry) -> Data:
    sparql = visit.explorer.queries.of_node(entry.iri)
    return Data(sparql, visit.explorer.answer(sparql))


def show(visit: Visit, entry: Entry) -> Response:
    explorer, known = visit.explorer, visit.explorer.concepts.by_iri
    names, links = defaultdict(list), []
    for predicate, value, language in explorer.answer(data(visit, entry).sparql).rows:
        term = str(predicate).removeprefix(_SKOS)
        if term.endswith("Label") and value != entry.label:
            names[language].append(value)
        elif term.endswith("Match"):
            address = urlsplit(str(value))
            site = address.hostname if address.scheme in ("http", "https") else None
            links.append((term.removesuffix("Match"), str(value), site))
    pairs = explorer.answer("SELECT ?topic ?subject { ?topic kgx:usualSubject ?subject }").rows
    above = {other.iri for other in entry.lineage()}
    topics = {topic for topic, subject in pairs if subject in above}
    below = {other.iri for other in known.values() if entry in other.lineage()}
    usual = {subject for topic, subject in pairs if topic in below}
    uses = [(f, facet) for f in explorer.families for facet in f.facets if facet.type == entry.type]
    filters = [{REGION: entry.label}] * (entry.type == explorer.region_type)
    filters += [{facet.name: entry.label} for _, facet in uses]
    return visit.page(
        "concept",
        entry=entry,
        names=names,
        links=links,
        usual=[other for iri, other in known.items() if iri in usual],
        topics=[other for iri, other in known.items() if iri in topics],
        companies=[found for use in uses for found in _companies(visit, entry, *use)],
        filters=next(iter(filters), None),
        levels=times.levels,
    )


def _companies(visit: Visit, entry: Entry, family: Family, facet: Facet) -> list[Company]:
    explorer, filters = visit.explorer, {RELATION: family.name, facet.name: entry.label}
    subject = Subject(explorer, explorer.select(filters), visit.say)
    found = []
    for role in [role for role in family.roles if role != facet.role][:1]:
        rows = explorer.answer(explorer.queries.by_concept(subject.selection, role)).rows
        others = ((explorer.concepts.by_iri[str(iri)], counts) for _, iri, *counts in rows)
        counts = [(other, list[object](counts), visit.concept(other)) for other, counts in others]
        found.append(Company(role, subject, filters, counts))
    return [company for company in found if company.counts]

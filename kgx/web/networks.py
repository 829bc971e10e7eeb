"""A network on a page: its charts, and where its nodes and edges lead."""

from kgx.errors import UsageError
from kgx.explore.charts import ties
from kgx.explore.charts.chart import Subject
from kgx.explore.families import RELATION
from kgx.explore.network import DEFAULT_NODES, MOST_NODES, Edge, Network
from kgx.web.visit import Visit

_TOPS = (10, DEFAULT_NODES, 50, MOST_NODES)


def aim(visit: Visit) -> None:
    """Another view may have led here with relations that make no network."""
    try:
        family, _ = visit.explorer.family(visit.filters)
    except UsageError:
        return  # The page tells what is wrong.
    if not family.ends and visit.explorer.networked:
        visit.given[RELATION] = [visit.explorer.networked.name]


def top_of(visit: Visit) -> int:
    written = visit.option("top") or str(DEFAULT_NODES)
    if not (written.isdecimal() and len(written) < 9):
        raise UsageError(f'top must be a whole number, not "{written}"')
    return int(written)


def shown(visit: Visit, subject: Subject, network: Network) -> dict[str, object]:
    """What `ties.html` needs."""
    concepts, family = visit.explorer.concepts.by_iri, subject.selection.family

    def of_node(key: str) -> str | None:
        if network.persons:
            return visit.person(key)
        return visit.concept(concepts[key]) if key in concepts else None

    def of_edge(edge: Edge) -> str | None:
        """To its evidence."""
        if network.persons:
            key = network.around if network.around == edge.end else edge.start
            return f"{visit.person(key)}#ties"
        names = [network.names[edge.start], network.names[edge.end]]
        ends = {
            facet.name: names if network.is_mutual(edge.relation) else [name]
            for role, name in zip(family.ends or (), names, strict=True)
            for facet in family.facets
            if facet.role == role
        }
        for name in ends.keys() & visit.given.keys():  # A filter may keep only one direction.
            kept = subject.selection.terms(name)
            keys = (key for key in (edge.start, edge.end) if f"<{key}>" in kept)
            ends[name] = [network.names[key] for key in keys if network.names[key] in ends[name]]
        return visit.link("/observations", ends, relation=edge.relation, top=None)

    links = ties.Links(of_node, of_edge)
    return {
        "network": network,
        "links": links,
        "colours": ties.colours(subject),
        "chart": ties.drawn(subject, network, links),
        "narrow": ties.drawn(subject, network, links, ties.NARROW),
        "top": top_of(visit),
        "tops": [n for last, n in zip((0, *_TOPS), _TOPS, strict=False) if last < network.total],
    }

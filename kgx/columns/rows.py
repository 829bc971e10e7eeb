"""A document's triples as rows: lines of Turtle terms, with tabs between them."""

from kgx.columns.layout import Kind, Layout, Property
from kgx.model import Extraction, Relation
from kgx.profile import Settings
from kgx.rdf.mapping import Node, Nodes, Pairs

NAMES = "dct:identifier", "kgx:fileName", "rdfs:label"
"""A document's row starts with these, which change with its files and so are not stored."""


def document_columns(layout: Layout) -> list[Property]:
    own = [p for p in layout.properties if p.owner is Kind.DOCUMENT]
    return sorted(own, key=lambda p: NAMES.index(p.name) if p.name in NAMES else len(NAMES))


def relation_columns(layout: Layout) -> list[Property]:
    return [p for p in layout.properties if p.owner in (Kind.RELATION, Kind.PASSAGE)]


def name_cells(names: Node) -> str:
    return "".join(f"{dict(names[1])[name]}\t" for name in NAMES)


class Rows:
    """Writes a document's row, then one for each relation. Each ends with an IRI and a last cell:
    the number of the document's triples, or the relation in words."""

    def __init__(self, settings: Settings, layout: Layout) -> None:
        self._settings, self._scales = settings, settings.scales
        self._document = [p.name for p in document_columns(layout)[len(NAMES) :]]
        self._relation = [p.name for p in relation_columns(layout)]
        self._several = [p.name for p in relation_columns(layout) if p.is_link]

    def __call__(self, extraction: Extraction, nodes: Nodes) -> str:
        iri, pairs = nodes.document
        cells = [" ".join([term for name, term in pairs if name == own]) for own in self._document]
        triples = len(NAMES) + sum([len(pairs) for _, pairs in nodes.all])
        lines = ["\t".join([*cells, iri, str(triples)])]
        for relation, (iri, pairs) in zip(extraction.relations, nodes.relations, strict=True):
            lines.append(self.row(iri, pairs, nodes.parts, self._in_words(relation)))
        return "\n".join(lines) + "\n"

    def row(self, iri: str, pairs: Pairs, parts: dict[str, Pairs], words: str) -> str:
        """Of a relation or a group."""
        own = dict(pairs)
        terms = dict(parts.get(own.get("kgx:evidence", ""), [])) | own
        for several in self._several:
            if several in own:
                terms[several] = " ".join([term for name, term in pairs if name == several])
        return "\t".join([*[terms.get(name, "") for name in self._relation], iri, words])

    def _in_words(self, relation: Relation) -> str:
        roles = self._settings.relations[relation.type].roles
        labels = " / ".join([relation.roles[role][0].label for role in roles])
        said = [f"{k} {v}" for k, v in relation.attributes.items() if v and k in self._scales]
        return " ".join(f"{relation.type}: {labels} ({', '.join(said)})".split())

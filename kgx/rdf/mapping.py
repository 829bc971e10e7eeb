"""An extraction as Turtle. Every node's IRI starts with its document's, and comes from content."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from hashlib import blake2b
from pathlib import Path
from urllib.parse import quote

from kgx.model import SUPPOSED, Document, Extraction, Mention, Relation, Value, one_a_label
from kgx.profile import Profile
from kgx.rdf.terms import Terms, literal
from kgx.read import holds_many


def content_key(document: Document) -> str:
    """What identifies a document: all that extraction reads, and not its name."""
    content = repr((document.date, list(map(tuple, document.marks)))) + document.text
    return blake2b(content.encode(errors="replace"), digest_size=10).hexdigest()


def document_iri(base: str, key: str) -> str:
    return f"{base}document/{key}"


def name_turtle(base: str, key: str, sources: Iterable[tuple[str, str]]) -> str:
    """Of a document's ids and paths, the first id and its file name. Folders stay private."""
    name, file = min((name, Path(path).name) for name, path in sources)
    label = f"{file}#{name}" if holds_many(Path(file)) else file
    return (
        f"<{document_iri(base, key)}> dct:identifier {literal(name)} ; "
        f"kgx:fileName {literal(file)} ; rdfs:label {literal(label)} .\n"
    )


class Mapper:
    """Writes Turtle that needs the prefixes of `Terms`."""

    def __init__(self, profile: Profile, base: str) -> None:
        self._base, self._settings = base, profile.settings
        self._terms = terms = Terms(profile.settings)
        self._scales = profile.settings.scales
        self._concepts = {
            (kind, label): terms.concept(kind, concept.slug)
            for kind, dictionary in profile.dictionaries.items()
            for label, concept in dictionary.concepts.items()
        }

    def turtle(self, extraction: Extraction, key: str) -> str:
        """All of a document's triples but its names, each once."""
        iri, header = document_iri(self._base, key), extraction.header
        lines = [f"<{iri}> a kgx:Document"]
        if header.date:
            lines.append(f'dct:date "{header.date}"^^xsd:date')
        if header.issue:
            lines.append(f"kgx:issue {literal(header.issue)}")
        if header.regions:
            lines += [f"dct:spatial {self._concepts[m.type, m.label]}" for m in header.regions]
            lines.append(f"dct:coverage {literal(', '.join(m.label for m in header.regions))}")
        nodes = [" ;\n  ".join(lines)]
        for relation in extraction.relations:
            nodes += self._relation(relation, iri)
        return " .\n".join(dict.fromkeys(nodes)) + " .\n"

    def _relation(self, relation: Relation, document: str) -> Iterator[str]:
        terms, kind = self._terms, self._settings.relations[relation.type]
        identity = "\n".join([relation.type, *(relation.roles[r][0].label for r in kind.roles)])
        lines = [
            f"<{document}/{blake2b(identity.encode(), digest_size=6).hexdigest()}> "
            f"a {terms.of_class(relation.type)}",
            f"prov:wasDerivedFrom <{document}>",
        ]
        for role, mentions in relation.roles.items():
            fillers = one_a_label(m for m in mentions if SUPPOSED not in m.values)
            for mention in fillers:
                node = self._concepts.get((mention.type, mention.label))
                if not node:
                    node = f"<{document}#{mention.type}={mention.start},{mention.end}>"
                    yield self._phrase(node, mention)
                lines.append(f"{terms.of_property(role)} {node}")
            if fillers and role not in kind.roles:
                summary = "; ".join(mention.label for mention in fillers)
                lines.append(f"{terms.of_property(role + '-text')} {literal(summary)}")
        for name, value in relation.attributes.items():
            if value is not None:
                term = terms.concept(name, str(value)) if name in self._scales else _term(value)
                lines.append(f"{terms.of_property(name)} {term}")
        evidence = relation.evidence[0]
        start, end = evidence.start, evidence.end
        selector = f"<{document}#char={start},{end}>"
        yield " ;\n  ".join(
            [*lines, f"kgx:rule {literal(evidence.rule)}", f"kgx:evidence {selector}"]
        )
        yield (
            f"{selector} a oa:TextQuoteSelector, oa:TextPositionSelector ;\n"
            f"  oa:exact {literal(evidence.quote)} ; {_position(start, end)}"
        )

    def _phrase(self, node: str, mention: Mention) -> str:
        terms = self._terms
        lines = [f"{node} a {terms.of_class(mention.type)}", f"rdfs:label {literal(mention.label)}"]
        for name, value in mention.values:
            if name in self._settings.types[mention.type].values:
                lines.append(f"{terms.of_property(name)} {_term(value)}")
            elif name == "code":
                lines.append(f"kgx:code {_term(value)}")
            elif name == "iri":
                lines.append(f"kgx:denotes <{quote(str(value), safe=':/#%?=&')}>")
        return " ; ".join([*lines, _position(mention.start, mention.end)])


def _term(value: Value) -> str:
    if isinstance(value, str):
        return literal(value)
    return format(Decimal(str(value)).normalize(), "f")


def _position(start: int, end: int) -> str:
    return f"oa:start {start} ; oa:end {end}"

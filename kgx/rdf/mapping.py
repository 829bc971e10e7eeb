"""An extraction as Turtle. Every node's IRI starts with its document's, and comes from content."""

from collections.abc import Iterable, Iterator
from hashlib import blake2b
from pathlib import Path

from kgx.model import Document, Extraction, Relation, one_a_label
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
            fillers = one_a_label(mentions)
            for mention in fillers:
                node = self._concepts.get((mention.type, mention.label))
                if not node:
                    node = f"<{document}#{mention.type}={mention.start},{mention.end}>"
                    yield (
                        f"{node} a {terms.of_class(mention.type)} ; "
                        f"rdfs:label {literal(mention.label)} ; "
                        f"{_position(mention.start, mention.end)}"
                    )
                lines.append(f"{terms.of_property(role)} {node}")
            if fillers and role in kind.details:
                summary = "; ".join(mention.label for mention in fillers)
                lines.append(f"{terms.of_property(role + '-text')} {literal(summary)}")
        for name, value in relation.attributes.items():
            if value:
                lines.append(f"{terms.of_property(name)} {terms.concept(name, value)}")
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


def _position(start: int, end: int) -> str:
    return f"oa:start {start} ; oa:end {end}"

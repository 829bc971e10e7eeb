"""An extraction as triples. Every node's IRI starts with its document's, and comes from content."""

from collections.abc import Iterable
from decimal import Decimal
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple, final
from urllib.parse import quote

from kgx.model import SUPPOSED, Document, Evidence, Extraction, Mention, Relation, Value
from kgx.profile import Profile
from kgx.rdf.terms import Terms, literal
from kgx.read import holds_many

Pairs = list[tuple[str, str]]
"""A node's predicates and objects, as Turtle spells them with the prefixes of `Terms`."""
Node = tuple[str, Pairs]


class Nodes(NamedTuple):
    """All of a document's triples but its names, each once."""

    document: Node
    relations: list[Node]
    parts: dict[str, Pairs]
    """The phrases and passages, which relations may share."""

    @property
    def all(self) -> list[Node]:
        return [self.document, *self.relations, *self.parts.items()]


def turtle(nodes: Iterable[Node]) -> str:
    words = []
    for subject, pairs in nodes:
        words.append(subject)
        for predicate, term in pairs:
            words.append(f" {predicate} {term}")
            words.append(" ;\n ")
        words[-1] = " .\n"
    return "".join(words)


def content_key(document: Document) -> str:
    """What identifies a document: all that extraction reads, and not its name."""
    content = repr((document.date, list(map(tuple, document.marks)))) + document.text
    return blake2b(content.encode(errors="replace"), digest_size=10).hexdigest()


def document_iri(base: str, key: str) -> str:
    return f"{base}document/{key}"


def source_label(name: str, path: Path) -> str:
    """What answers call a document, given its id and its file. Folders stay private."""
    return f"{path.name}#{name}" if holds_many(path) else path.name


def names(base: str, key: str, sources: Iterable[tuple[str, str]]) -> Node:
    """Of a document's ids and paths, the first id and its file name."""
    name, path = min(
        [(name, Path(path)) for name, path in sources], key=lambda s: (s[0], s[1].name)
    )
    return f"<{document_iri(base, key)}>", [
        ("dct:identifier", literal(name)),
        ("kgx:fileName", literal(path.name)),
        ("rdfs:label", literal(source_label(name, path))),
    ]


@final
class Mapper:
    def __init__(self, profile: Profile, base: str) -> None:
        self._base, self._settings = base, profile.settings
        terms = Terms(profile.settings)
        self._class, self._property = cache(terms.of_class), cache(terms.of_property)
        self._scales, self._iri = profile.settings.scales, cache(terms.concept)
        self._concepts = {kind: found.concepts for kind, found in profile.dictionaries.items()}

    def _concept(self, mention: Mention) -> str:
        """Empty for a phrase."""
        concepts = self._concepts.get(mention.type)
        concept = concepts.get(mention.label) if concepts else None
        return self._iri(mention.type, concept.slug) if concept else ""

    def nodes(self, extraction: Extraction, key: str) -> Nodes:
        iri, header = document_iri(self._base, key), extraction.header
        pairs = [("a", "kgx:Document")]
        if header.date:
            pairs.append(("dct:date", f'"{header.date}"^^xsd:date'))
        if header.issue:
            pairs.append(("kgx:issue", literal(header.issue)))
        if header.regions:
            pairs += [("dct:spatial", self._concept(m)) for m in header.regions]
            pairs.append(("dct:coverage", literal(", ".join(m.label for m in header.regions))))
        parts: dict[str, Pairs] = {}
        relations = [self._relation(relation, iri, parts) for relation in extraction.relations]
        return Nodes((f"<{iri}>", pairs), relations, parts)

    def _relation(self, relation: Relation, document: str, parts: dict[str, Pairs]) -> Node:
        roles = self._settings.relations[relation.type].roles
        pairs = [("a", self._class(relation.type)), ("prov:wasDerivedFrom", f"<{document}>")]
        for role, mentions in relation.roles.items():
            labels: dict[str, None] = {}
            is_summed_up = role not in roles
            for mention in mentions:
                if mention.label in labels or (mention.values and SUPPOSED in mention.values):
                    continue
                labels[mention.label] = None
                node = self._concept(mention)
                is_summed_up = is_summed_up or not node
                pairs.append((self._property(role), node or self._phrase(mention, document, parts)))
            if labels and is_summed_up:
                pairs.append((self._property(f"{role}-text"), literal("; ".join(labels))))
        for name, value in relation.attributes.items():
            if value is not None:
                term = self._iri(name, str(value)) if name in self._scales else _term(value)
                pairs.append((self._property(name), term))
        evidence = relation.evidence[0]
        pairs.append(("kgx:rule", literal(evidence.rule)))
        pairs.append(("kgx:evidence", _passage(evidence, document, parts)))
        identity = "\n".join([relation.type, *[relation.roles[role][0].label for role in roles]])
        return f"<{document}/{blake2b(identity.encode(), digest_size=6).hexdigest()}>", pairs

    def _phrase(self, mention: Mention, document: str, parts: dict[str, Pairs]) -> str:
        node = f"<{document}#{mention.type}={mention.start},{mention.end}>"
        if node not in parts:
            pairs = [("a", self._class(mention.type)), ("rdfs:label", literal(mention.label))]
            for name, value in mention.values:
                if name in self._settings.types[mention.type].values:
                    pairs.append((self._property(name), _term(value)))
                elif name == "code":
                    pairs.append(("kgx:code", _term(value)))
                elif name == "iri":
                    pairs.append(("kgx:denotes", f"<{quote(str(value), safe=':/#%?=&')}>"))
            parts[node] = pairs + _position(mention.start, mention.end)
        return node


def _passage(evidence: Evidence, document: str, parts: dict[str, Pairs]) -> str:
    node = f"<{document}#char={evidence.start},{evidence.end}>"
    if node not in parts:
        parts[node] = [
            ("a", "oa:TextQuoteSelector"),
            ("a", "oa:TextPositionSelector"),
            ("oa:exact", literal(evidence.quote)),
            *_position(evidence.start, evidence.end),
        ]
    return node


def _term(value: Value) -> str:
    if isinstance(value, str):
        return literal(value)
    return (
        format(Decimal(str(value)).normalize(), "f") if isinstance(value, float) else f"{value:d}"
    )


def _position(start: int, end: int) -> Pairs:
    return [("oa:start", str(start)), ("oa:end", str(end))]

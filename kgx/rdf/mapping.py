"""An extraction as triples. Every node's IRI starts with its document's, and comes from content."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple, final

from kgx.model import SUPPOSED, Document, Evidence, Extraction, Mention, Relation, Value
from kgx.profile import Profile
from kgx.profile.settings import CONFIDENCE
from kgx.rdf.schema import COORDINATES
from kgx.rdf.terms import Terms, literal, named_node
from kgx.read import holds_many

Pairs = list[tuple[str, str]]
"""A node's predicates and objects, as Turtle spells them with the prefixes of `Terms`."""
Node = tuple[str, Pairs]
_TYPED = ("country", "day", *COORDINATES)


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
    content = (
        repr((document.date, list(map(tuple, document.marks)), *document.chains)) + document.text
    )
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


def event_facts(relation: Relation, roles: list[str], published: str | None) -> dict[str, object]:
    """An event's attributes, each count on its own, with its day and where its place is."""
    facts: dict[str, object] = dict(relation.flat)
    del facts["news"]  # It only serves to link reports.
    facts["day"] = f"{facts['date']}-01-01"[:10] if facts["date"] else published
    for role in roles[1:]:
        facts |= {name: relation.roles[role][0].value(name) for name in ("code", *COORDINATES)}
    return facts


@final
class Mapper:
    def __init__(self, profile: Profile, base: str) -> None:
        self._base, self._settings = base, profile.settings
        terms = Terms(profile.settings)
        self._class, self._property = cache(terms.of_class), cache(terms.of_property)
        self._scales, self._iri = profile.settings.scales, cache(terms.concept)
        self._concepts = {kind: found.concepts for kind, found in profile.dictionaries.items()}
        self._countries = {
            code: self.concept(profile.settings.types[name].countries or name, country.name)
            for name, world in profile.worlds.items()
            for code, country in world.countries.items()
        }

    def concept(self, kind: str, label: str) -> str:
        """Empty for a phrase."""
        concepts = self._concepts.get(kind)
        concept = concepts.get(label) if concepts else None
        return self._iri(kind, concept.slug) if concept else ""

    def nodes(self, extraction: Extraction, key: str) -> Nodes:
        iri, header = document_iri(self._base, key), extraction.header
        pairs = [("a", "kgx:Document")]
        if header.date:
            pairs.append(("dct:date", f'"{header.date}"^^xsd:date'))
        if header.issue:
            pairs.append(("kgx:issue", literal(header.issue)))
        if header.regions:
            pairs += [("dct:spatial", self.concept(m.type, m.label)) for m in header.regions]
            pairs.append(("dct:coverage", literal(", ".join(m.label for m in header.regions))))
        parts: dict[str, Pairs] = {}
        relations = [
            self._relation(relation, iri, header.date, parts) for relation in extraction.relations
        ]
        return Nodes((f"<{iri}>", pairs), relations, parts)

    def _relation(
        self, relation: Relation, document: str, day: str | None, parts: dict[str, Pairs]
    ) -> Node:
        kind = self._settings.relations[relation.type]
        roles = kind.roles
        pairs = [("a", self._class(relation.type)), ("prov:wasDerivedFrom", f"<{document}>")]
        for role, mentions in relation.roles.items():
            labels: dict[str, None] = {}
            is_summed_up = role not in roles
            for mention in mentions:
                if mention.label in labels or (mention.values and SUPPOSED in mention.values):
                    continue
                labels[mention.label] = None
                node = self.concept(mention.type, mention.label)
                is_summed_up = is_summed_up or not node
                pairs.append((self._property(role), node or self._phrase(mention, document, parts)))
            if labels and is_summed_up:
                pairs.append((self._property(f"{role}-text"), literal("; ".join(labels))))
        identity = [relation.type, *[relation.roles[role][0].label for role in roles]]
        if kind.method == "event":
            pairs += self.event_pairs(facts := event_facts(relation, list(roles), day))
            identity += [str(facts.get(name)) for name in ("country", "status", "code")]
        else:
            pairs += self._attribute_pairs(relation.attributes)
        evidence = relation.evidence[0]
        pairs.append(("kgx:rule", literal(evidence.rule)))
        pairs.append(("kgx:evidence", _passage(evidence, document, parts)))
        key = blake2b("\n".join(identity).encode(), digest_size=6).hexdigest()
        return f"<{document}/{key}>", pairs

    def _attribute_pairs(self, attributes: Mapping[str, object]) -> Pairs:
        pairs = []
        for name, value in attributes.items():
            if isinstance(value, str | int | float):
                term = self._iri(name, str(value)) if name in self._scales else _term(value)
                term = f'"{term}"^^xsd:decimal' if name == CONFIDENCE else term
                pairs.append((self._property(name), term))
        return pairs

    def event_pairs(self, facts: Mapping[str, object]) -> Pairs:
        pairs = self._attribute_pairs({n: v for n, v in facts.items() if n not in _TYPED})
        if country := facts.get("country"):
            pairs.append((self._property("country"), self._countries[str(country)]))
        if day := facts.get("day"):
            pairs.append((self._property("day"), f'"{day}"^^xsd:date'))
        for name in COORDINATES:
            if isinstance(degrees := facts.get(name), float):
                pairs.append((self._property(name), f'"{_term(degrees + 0.0)}"^^xsd:decimal'))
        return pairs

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
                    pairs.append(("kgx:denotes", named_node(str(value))))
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

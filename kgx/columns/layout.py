"""Where the tables keep each property.

term      (id, iri)           the ontology's IRIs, numbered in order
document  (id, iri, ...)      a column for each property that has one value at most
relation  (iri, ...)          likewise, and those of its passage
link      (p, s, o, label)    the ontology's triples, and the regions of documents
detail    (p, s, o)           the concepts of which a relation may have several

A group is a row of `relation` with no document.
"""

from collections.abc import Iterator
from enum import StrEnum

import msgspec

from kgx.profile import Settings
from kgx.rdf.schema import (
    ANY_VALUE,
    CONCEPT,
    DAY,
    DECIMAL,
    GROUP,
    INTEGER,
    PART_OF,
    PHRASE,
    TEXT,
    parents,
    slots,
)
from kgx.rdf.terms import Terms

LANGUAGE_MARK = "\x01"
"""It sorts before every character that a literal may hold."""


class Kind(StrEnum):
    """What every value of a variable is."""

    TERM = "term"
    LABEL = "label"
    """A text of the ontology, then `LANGUAGE_MARK` and its language."""
    DOCUMENT = "document"
    RELATION = "relation"
    PASSAGE = "passage"
    TEXT = "text"
    DATE = "date"
    INTEGER = "integer"
    DECIMAL = "decimal"
    BOOLEAN = "boolean"
    QUOTIENT = "quotient"
    """Of two integers. It is not exact, so it is only fit to be rounded."""


class Property(msgspec.Struct, frozen=True):
    owner: Kind
    name: str
    """As Turtle spells it, and the name of its column."""
    kind: Kind
    is_link: bool = False
    is_shared: bool = False
    """Whether other kinds of node have it too, so that it does not tell what its subject is."""


class Layout(msgspec.Struct, frozen=True):
    properties: list[Property]
    classes: dict[str, Kind]
    """The kind of all the instances of some classes."""
    has_more_classes: bool = False
    """Whether groups have a class besides the one in their row."""


_SKOS = "broader narrower inScheme topConceptOf"
_MATCHES = "exact close broad narrow related"
_CORE = [
    Property(Kind.TERM, "a", Kind.TERM, is_link=True, is_shared=True),
    Property(Kind.TERM, "rdfs:label", Kind.LABEL, is_link=True, is_shared=True),
    Property(Kind.TERM, "skos:prefLabel", Kind.LABEL, is_link=True),
    Property(Kind.TERM, "skos:altLabel", Kind.LABEL, is_link=True),
    *(
        Property(Kind.TERM, name, Kind.TERM, is_link=True)
        for name in (
            *(f"skos:{name}" for name in _SKOS.split()),
            *(f"skos:{name}Match" for name in _MATCHES.split()),
            *("kgx:usualSubject", "dct:isReplacedBy"),
        )
    ),
    Property(Kind.DOCUMENT, "a", Kind.TERM, is_shared=True),
    Property(Kind.DOCUMENT, "dct:date", Kind.DATE),
    Property(Kind.DOCUMENT, "kgx:issue", Kind.TEXT),
    Property(Kind.DOCUMENT, "dct:coverage", Kind.TEXT),
    Property(Kind.DOCUMENT, "dct:identifier", Kind.TEXT),
    Property(Kind.DOCUMENT, "kgx:fileName", Kind.TEXT),
    Property(Kind.DOCUMENT, "rdfs:label", Kind.TEXT, is_shared=True),
    Property(Kind.DOCUMENT, "dct:spatial", Kind.TERM, is_link=True),
    Property(Kind.RELATION, "a", Kind.TERM, is_shared=True),
    Property(Kind.RELATION, "prov:wasDerivedFrom", Kind.DOCUMENT),
    Property(Kind.RELATION, "kgx:status", Kind.TERM),
    Property(Kind.RELATION, "kgx:rule", Kind.TEXT),
    Property(Kind.RELATION, "kgx:evidence", Kind.PASSAGE),
    # Relations may share a passage, so one is only ever reached from its relation.
    Property(Kind.PASSAGE, "oa:exact", Kind.TEXT, is_shared=True),
    Property(Kind.PASSAGE, "oa:start", Kind.INTEGER, is_shared=True),
    Property(Kind.PASSAGE, "oa:end", Kind.INTEGER, is_shared=True),
]


def layout(settings: Settings) -> Layout:
    kinds = {CONCEPT: Kind.TERM, PHRASE: None}
    classes = {Terms.of_class(n): kinds.get(p, Kind.RELATION) for n, p in parents(settings).items()}
    known = {name: kind for name, kind in classes.items() if kind}
    properties = [*_CORE, *_own_properties(settings, known)]
    if GROUP in parents(settings).values():
        properties.append(Property(Kind.RELATION, PART_OF, Kind.RELATION))
    return Layout(
        properties,
        known | {"kgx:Document": Kind.DOCUMENT, CONCEPT: Kind.TERM},
        bool(settings.chains),
    )


def _own_properties(settings: Settings, classes: dict[str, Kind]) -> Iterator[Property]:
    """Those whose values are all of one kind. Only concepts may be several."""
    # A code is nearly always a whole number. Loading withdraws a column that holds anything else.
    fillers = classes | {CONCEPT: Kind.TERM, TEXT: Kind.TEXT, ANY_VALUE: Kind.INTEGER}
    fillers |= {DAY: Kind.DATE, INTEGER: Kind.INTEGER, DECIMAL: Kind.DECIMAL}
    uses: dict[str, set[Kind | None]] = {}
    of_phrases, several = set(), set()
    for slot in slots(settings):
        if slot.owner not in classes:
            of_phrases.add(slot.term)
        elif slot.term != "kgx:status":
            uses.setdefault(slot.term, set()).update(map(fillers.get, slot.fillers))
            several.update([slot.term] * (slot.number == "any"))
    for name, (kind, *others) in uses.items():
        if kind and not others and (kind is Kind.TERM or name not in several):
            yield Property(Kind.RELATION, name, kind, name in several, name in of_phrases)

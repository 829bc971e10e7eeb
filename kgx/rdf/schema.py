"""What a profile's nodes look like. The OWL axioms and the SHACL shapes both follow from it."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from kgx.profile import RelationType, Settings
from kgx.profile.settings import ANY_TOPIC, CONFIDENCE, VALUE
from kgx.rdf.terms import Terms

RELATION, PHRASE, CONCEPT, GROUP = "kgx:Relation", "kgx:Phrase", "skos:Concept", "kgx:Group"
TEXT, ANY_VALUE = "xsd:string", "rdfs:Literal"
DAY, INTEGER, DECIMAL = "xsd:date", "xsd:integer", "xsd:decimal"
COORDINATES = "latitude", "longitude"
PART_OF = "kgx:partOf"


class Slot(NamedTuple):
    """A property, as one class uses it. Classes and datatypes are Turtle names."""

    owner: str
    name: str
    fillers: tuple[str, ...]
    """Each value is in one of these classes, or has this datatype."""
    number: Literal["one", "optional", "any"]
    definition: str

    @property
    def term(self) -> str:
        return Terms.of_property(self.name)

    @property
    def is_literal(self) -> bool:
        return self.fillers[0] in (TEXT, ANY_VALUE, DAY, INTEGER, DECIMAL)


def parents(settings: Settings) -> dict[str, str]:
    """The core class above each of the profile's types and relations, by name."""
    types = {name: CONCEPT if kind.dictionary else PHRASE for name, kind in settings.types.items()}
    groups = {kind.linked: GROUP for kind in settings.relations.values() if kind.linked}
    return types | dict.fromkeys(settings.relations, RELATION) | groups


def slots(settings: Settings) -> Iterator[Slot]:
    def classes(kind: str) -> tuple[str, ...]:
        is_any = kind == ANY_TOPIC and kind not in settings.types
        return tuple(map(Terms.of_class, settings.structure.topics if is_any else [kind]))

    for name, kind in settings.types.items():
        for value in kind.values:
            about = f"The {value} that a phrase states."
            yield Slot(Terms.of_class(name), value, (ANY_VALUE,), "optional", about)
    for name, relation in settings.relations.items():
        owner = Terms.of_class(name)
        for role, filler in relation.roles.items():
            about = f"What fills the role {role} of a relation."
            yield Slot(owner, role, classes(filler), "one", about)
            if filler in settings.types and not settings.types[filler].dictionary:
                about = f"Every {role} of a relation, as one text."
                yield Slot(owner, f"{role}-text", (TEXT,), "optional", about)
        for role, filler in (relation.details | relation.context).items():
            about = f"Each {role} that a document gives with a relation."
            yield Slot(owner, role, classes(filler), "any", about)
            about = f"Every {role} of a relation, as one text."
            yield Slot(owner, f"{role}-text", (TEXT,), "optional", about)
        for attribute in relation.attributes:
            about = f"The {attribute} that a document gives to a relation."
            yield Slot(owner, attribute, (CONCEPT,), "optional", about)
        if relation.method in ("model", "attribute"):
            about = "How sure a learned model is of a relation, from 0 to 1."
            yield Slot(owner, CONFIDENCE, (DECIMAL,), "optional", about)
        if relation.method == "attribute":
            yield Slot(owner, VALUE, (TEXT,), "one", "The value that a document gives to a person.")
        if relation.method == "chain" and relation.linked and settings.chains:
            group = Terms.of_class(relation.linked)
            yield Slot(group, "reports", (INTEGER,), "one", "How many chains are of a person.")
            about = "The words of a person's name, without capitals or accents."
            yield Slot(group, "plain-name", (TEXT,), "optional", about)
            terms = (r.term for r in settings.relations.values() if r.method == "attribute")
            for term in filter(None, (settings.chains.name, *terms)):
                yield Slot(group, term, (TEXT,), "optional", "")
        for code in relation.codes:
            about = f"The {code} code that the profile lists for a relation."
            yield Slot(owner, code, (ANY_VALUE,), "optional", about)
        if relation.method == "event":
            yield from _event_slots(owner, relation, settings)


def _event_slots(owner: str, relation: RelationType, settings: Settings) -> Iterator[Slot]:
    """Its group, if it has one, has them too, and the roles that concepts fill."""
    counts = settings.events.counts if settings.events else ()
    shared = [
        ("confirmation", CONCEPT, "Whether an event is confirmed or only suspected."),
        ("country", Terms.of_class(settings.countries or ""), "The country that an event is in."),
        ("date", TEXT, "When an event began or became known, in ISO form, as precise as its text."),
        ("day", DAY, "The first day of an event's date, or else the date of its document."),
        *((name, INTEGER, f"How many are {name} in an event.") for name in counts),
    ]
    own = [("state", CONCEPT, "Whether an event is at a place, may come, or is over.")]
    if len(relation.roles) > 1:
        own.append(("code", TEXT, "The gazetteer's code for the place of an event."))
        own += [(n, DECIMAL, f"The {n} of an event's place, in degrees.") for n in COORDINATES]
    for name, filler, about in (*shared, *own):
        yield Slot(owner, name, (filler,), "optional", about)
    if relation.linked:
        group = Terms.of_class(relation.linked)
        shared.append(("reports", INTEGER, "How many documents report an event."))
        for role, filler in (relation.roles | relation.details).items():
            about, is_main = f"What fills the role {role} of a relation.", role in relation.roles
            if settings.types[filler].dictionary:
                yield Slot(
                    group, role, (Terms.of_class(filler),), "one" if is_main else "any", about
                )
            if not (is_main and settings.types[filler].dictionary):
                shared.append((f"{role}-text", TEXT, f"Every {role} of a relation, as one text."))
        yield from (Slot(group, name, (kind,), "optional", about) for name, kind, about in shared)

"""What a profile's nodes look like. The OWL axioms and the SHACL shapes both follow from it."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from kgx.profile import Settings
from kgx.profile.manifest import ANY_TOPIC, CONFIDENCE
from kgx.rdf.terms import Terms

RELATION, PHRASE, CONCEPT = "kgx:Relation", "kgx:Phrase", "skos:Concept"
TEXT, ANY_VALUE = "xsd:string", "rdfs:Literal"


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
        return self.fillers[0] in (TEXT, ANY_VALUE)


def parents(settings: Settings) -> dict[str, str]:
    """The core class above each of the profile's types and relations, by name."""
    types = {name: CONCEPT if kind.dictionary else PHRASE for name, kind in settings.types.items()}
    return types | dict.fromkeys(settings.relations, RELATION)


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
        if relation.model:
            about = "How sure a learned model is of a relation, from 0 to 1."
            yield Slot(owner, CONFIDENCE, (ANY_VALUE,), "optional", about)
        for code in relation.codes:
            about = f"The {code} code that the profile lists for a relation."
            yield Slot(owner, code, (ANY_VALUE,), "optional", about)

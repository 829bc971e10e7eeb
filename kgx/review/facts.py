"""What a document says, in the one form that both labels and extractions are compared in."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from kgx.errors import KgxError
from kgx.profile import Settings

ENTITIES = "entities"
Names = tuple[str, ...]
"""The ways to write one thing, its label first."""
Matching = Literal["label", "spelling", "loose"]


class Fact(NamedTuple):
    """An entity, a relation, or a relation with one of its details. It has names for each role."""

    type: str
    names: tuple[Names, ...]
    attributes: Mapping[str, Any] = {}

    def __str__(self) -> str:
        return " / ".join(names[0] for names in self.names)


@dataclass
class Sheet:
    """The facts of one document. Only those of its `types` were looked for."""

    id: str
    header: dict[str, Names] = field(default_factory=dict)
    facts: list[Fact] = field(default_factory=list)
    types: set[str] = field(default_factory=set)
    matching: Matching = "label"


class Unscorable(KgxError):
    """A label that is left out, with a warning."""


class Name(Struct):
    label: str = ""
    text: str = ""
    type: str = ""


class Link(Struct):
    type: str
    roles: dict[str, list[Name]]
    attributes: dict[str, Any] = {}


class Record(Struct):
    """An extraction record, or a line of reports. A list that is left out is not labelled."""

    id: str | int
    date: str | None = None
    regions: list[str] | None = None
    issue: str | int | None = None
    mentions: list[Name] | None = None
    relations: list[Link] | None = None
    reports: list[dict[str, Any]] | None = None


def detail_type(relation: str, role: str) -> str:
    return f"{relation} {role}"


def families(settings: Settings) -> dict[str, list[str]]:
    """The types that are scored together, under the name of their total.

    They are the subjects and topics, and the relations that have the same roles and attributes.
    """
    main = settings.structure.subjects, *settings.structure.topics
    groups: dict[object, list[str]] = {}
    for name in settings.types:
        groups.setdefault(name in main or name, []).append(name)
    for name, kind in settings.relations.items():
        groups.setdefault((tuple(kind.roles), kind.attributes), []).append(name)
    for name, kind in settings.relations.items():
        for role in kind.details:
            shape = tuple(kind.roles), kind.attributes, role
            groups.setdefault(shape, []).append(detail_type(name, role))
    return {
        ENTITIES if key is True and types[1:] else " + ".join(types): types
        for key, types in groups.items()
    }


def sheet_of(record: Record, settings: Settings) -> Sheet:
    """A record's header, mentions and relations. Its relation types must be the profile's."""
    fields: dict[str, Sequence[object]] = {
        "date": [record.date],
        "regions": record.regions or [],
        "issue": [record.issue],
    }
    header = {name: tuple(str(v) for v in values if v) for name, values in fields.items()}
    sheet = Sheet(str(record.id), header)
    if record.mentions is not None:
        sheet.types.update(settings.types)
        by_type: dict[str, list[Name]] = {}
        for mention in record.mentions:
            by_type.setdefault(mention.type, []).append(mention)
        for kind, mentions in by_type.items():
            sheet.facts += (Fact(kind, (names,)) for names in _concepts(mentions))
    if record.relations is not None:
        for name, relation in settings.relations.items():
            sheet.types.update([name], (detail_type(name, role) for role in relation.details))
        for link in record.relations:
            sheet.facts += _link_facts(link, settings)
    return sheet


def _link_facts(link: Link, settings: Settings) -> Iterator[Fact]:
    kind = settings.relations[link.type]
    names = tuple(_spellings(link.roles[role]) for role in kind.roles)
    yield Fact(link.type, names, link.attributes)
    for role in kind.details:
        for detail in _concepts(link.roles.get(role, ())):
            yield Fact(detail_type(link.type, role), (*names, detail))


def _concepts(mentions: Iterable[Name]) -> Iterator[Names]:
    groups: dict[str, list[Name]] = {}
    for mention in mentions:
        groups.setdefault(mention.label or mention.text, []).append(mention)
    return map(_spellings, groups.values())


def _spellings(mentions: Sequence[Name]) -> Names:
    return tuple(dict.fromkeys(name for m in mentions for name in (m.label, m.text) if name))

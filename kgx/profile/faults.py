"""What is wrong in a profile's settings, all at once and in its user's terms."""

from collections.abc import Collection, Iterator
from typing import Any, Literal, get_args, get_origin

import msgspec

from kgx.errors import unknown
from kgx.lexicon.grammar import BUILT_IN
from kgx.profile.settings import (
    ANY_TOPIC,
    CONFIDENCE,
    EVENT_FIELDS,
    IN_WORDS,
    EntityType,
    EventSettings,
    Name,
    RelationType,
    Settings,
    StructureSettings,
    Table,
)

_COOCCURRENCE = ("within", "left", "right", "markers", "nearest", "titles", "outside")


def type_faults(value: object, kind: Any, *keys: str) -> Iterator[str]:
    """Check setting by setting: msgspec stops at the first fault, and hides the keys of tables."""
    place = f"{'.'.join(keys)}: " if keys else ""
    if isinstance(value, dict) and get_origin(kind) is dict:
        for key, item in value.items():
            yield from type_faults(key, Name, *keys, key)
            yield from type_faults(item, get_args(kind)[1], *keys, key)
    elif isinstance(value, dict) and kind in Table.__subclasses__():
        fields = {field.encode_name: field for field in msgspec.structs.fields(kind)}
        yield from (place + unknown("setting", key, fields) for key in value if key not in fields)
        for key, field in fields.items():
            if key in value:
                yield from type_faults(value[key], field.type, *keys, key)
            elif field.required:
                yield f'{place}"{key}" is missing; docs/profiles.md describes it'
    elif value is not None and (choices := _choices(kind)):
        if value not in choices:
            yield place + unknown("value", str(value), choices)
    else:
        try:
            msgspec.convert(value, kind)
        except msgspec.ValidationError as error:
            cause = str(error).replace("`object`", "`table`").replace(" | null", "")
            cause = next((f"Expected {w}" for p, w in IN_WORDS.items() if repr(p) in cause), cause)
            yield place + cause[0].lower() + cause[1:]


def _choices(kind: Any) -> tuple[str, ...]:
    """The values of a literal type, optional or not."""
    literals = (k for k in (kind, *get_args(kind)) if get_origin(k) is Literal)
    return get_args(next(literals, None))


def faults(settings: Settings, shipped: Collection[str]) -> Iterator[str]:
    types, structure = settings.types, settings.structure
    listed = [name for name, kind in types.items() if kind.dictionary]
    for name, kind in types.items():
        yield from (f"types.{name}: {fault}" for fault in _entity_faults(kind, listed))
        if name in (*settings.scales, *settings.relations, *BUILT_IN):
            yield f"types.{name}: an attribute, relation or built-in has this name; rename the type"
    if structure.avoid and not structure.openings:
        yield 'structure: "avoid" amends the pattern "openings"; set that too'
    if settings.borrows and settings.borrows not in shipped:
        yield f"borrows: {unknown('shipped profile', settings.borrows, shipped)}"
    if settings.events:
        yield from (f"events: {fault}" for fault in _event_faults(settings.events, settings))
    if sum(bool(relation.linked) for relation in settings.relations.values()) > 1:
        yield 'relations: only one may be "linked"'
    yield from (f"chains: {fault}" for fault in _chain_faults(settings))
    if "status" in settings.attributes:
        yield "attributes.status: every relation already has a status; rename the attribute"
    if structure.subjects in structure.topics:
        yield f'structure: "{structure.subjects}" is both subjects and a topic; keep one'
    for name in filter(None, (structure.subjects, *structure.topics)):
        if name not in listed:
            yield f"structure: {unknown('dictionary type', name, listed)}"
    for name, relation in settings.relations.items():
        fillers = list(relation.roles.values())
        for filler in (*fillers, *relation.details.values(), *relation.context.values()):
            if filler not in types and not filler == fillers[0] == ANY_TOPIC:
                yield f"relations.{name}: {unknown('type', filler, types)}"
        for attribute in relation.attributes:
            if attribute not in settings.attributes:
                yield f"relations.{name}: {unknown('attribute', attribute, settings.attributes)}"
        yield from (f"relations.{name}: {f}" for f in _method_faults(relation, settings))
        names = [*relation.roles, *relation.details, *relation.context, *relation.attributes]
        names += [*relation.codes, "status", *[CONFIDENCE] * bool(relation.model)]
        if relation.method == "event" and settings.events:
            names += [*EVENT_FIELDS, *settings.events.counts]
        if relation.linked in (*types, *settings.relations):
            yield f'relations.{name}: a type or relation is named "{relation.linked}"; rename one'
        for twice in sorted({role for role in names if names.count(role) > 1}):
            yield f'relations.{name}: "{twice}" names two of its roles and attributes; rename one'


def _entity_faults(kind: EntityType, listed: Collection[str]) -> Iterator[str]:
    if (
        sum(map(bool, (kind.dictionary, kind.pattern, kind.gazetteer, kind.labeller, kind.found)))
        != 1
    ):
        yield 'give either "dictionary" or "pattern", or "gazetteer", "labeller" or "found"'
    elif kind.proper and kind.pattern:
        yield '"proper" applies to a dictionary only; remove it'
    for setting, owner in (("countries", "gazetteer"), ("label", "labeller"), ("reads", "pattern")):
        if getattr(kind, setting) and not getattr(kind, owner):
            yield f'"{setting}" applies to a {owner} only; remove it'
    if kind.countries and kind.countries not in listed:
        yield unknown("dictionary type", kind.countries, listed)


def _event_faults(events: EventSettings, settings: Settings) -> Iterator[str]:
    types, none = settings.types, EntityType()
    if not types.get(events.place, none).countries:
        yield f'"{events.place}" must be a type with "gazetteer" and "countries"'
    for name, reads in ((events.time, "date"), (events.count, "number")):
        if types.get(name, none).reads != reads:
            yield f'"{name}" must be a type with reads = "{reads}"'
    if "mentioned" in events.states or len(set(events.states.values())) < 3:
        yield '"states" needs a different name for each of present, expected and absent'
    if events.size not in events.counts:
        yield f"size: {unknown('count', events.size, events.counts)}"


def _chain_faults(settings: Settings) -> Iterator[str]:
    chains, types = settings.chains, settings.types
    if not chains:
        if any(kind.found for kind in types.values()):
            yield 'a type has "found", which needs this table; docs/people.md describes it'
        return
    if types.get(chains.type, EntityType()).found != "persons":
        yield f'"{chains.type}" must be a type with found = "persons"'
    if chains.titles and chains.titles not in types:
        yield f"titles: {unknown('type', chains.titles, types)}"
    if not chains.identity and any(kind.linked for kind in settings.relations.values()):
        yield 'a "linked" chain needs "identity", the file that kgx learn wrote'


def _chain_role_faults(relation: RelationType, settings: Settings) -> Iterator[str]:
    if not settings.chains:
        yield f'the method "{relation.method}" needs the table [chains]'
    elif list(relation.roles.values()) != [settings.chains.type]:
        yield f'expected one role, of the type "{settings.chains.type}"'
    if relation.values and relation.values not in settings.types:
        yield f"values: {unknown('type', relation.values, settings.types)}"
    if relation.attributes or relation.details:
        yield f'"attributes" and "details" do not apply to the method "{relation.method}"'


def _event_role_faults(relation: RelationType, events: EventSettings | None) -> Iterator[str]:
    if not events:
        yield 'the method "event" needs the table [events]; docs/events.md describes it'
    elif not relation.roles or list(relation.roles.values())[1:] not in ([], [events.place]):
        yield f'expected one role, or a second of the type "{events.place}"'
    elif relation.linked and len(relation.roles) > 1:
        yield '"linked" applies to a relation with one role; remove it'
    if relation.attributes:
        yield '"attributes" does not apply to the method "event"; remove it'


def _method_faults(relation: RelationType, settings: Settings) -> Iterator[str]:
    method, unset = relation.method, RelationType({})
    owners = {
        "structure": ("context", "codes"),
        "model": ("model", "label", "term"),
        **dict.fromkeys(("event", "chain"), ("linked",)),
        "attribute": ("values", "exclusive", "term"),
    }
    own = owners.get(method, _COOCCURRENCE)
    known = (name for names in (_COOCCURRENCE, *owners.values()) for name in names)
    for setting in dict.fromkeys(name for name in known if name not in own):
        if getattr(relation, setting) != getattr(unset, setting):
            yield f'"{setting}" does not apply to the method "{method}"; remove it, or set "method"'
    if method == "structure":
        yield from _pair_faults(list(relation.roles.values()), settings.structure)
        return
    if method in ("chain", "attribute"):
        yield from _chain_role_faults(relation, settings)
        return
    if method == "event":
        yield from _event_role_faults(relation, settings.events)
        return
    if method == "model" and not (relation.model and len(relation.roles) == 2):
        yield 'the method "model" needs two roles, and "model", the file that kgx learn wrote'
    if len(relation.roles) < 2:
        yield "expected two roles or more"
    if method == "window" and relation.left is relation.right is None:
        yield 'a window needs "left" or "right", in words'
    if method == "marker" and not relation.markers:
        yield 'the method "marker" needs "markers", the name of a pattern'
    yield from (
        unknown("role", r, relation.roles) for r in relation.titles if r not in relation.roles
    )


def _pair_faults(fillers: list[str], structure: StructureSettings) -> Iterator[str]:
    if len(fillers) != 2 or fillers[0] not in (structure.subjects, ANY_TOPIC):
        yield 'expected two roles, the first of the type structure.subjects or "topics"'
    elif fillers[0] == fillers[1]:
        yield "both roles have one type; give the second another"

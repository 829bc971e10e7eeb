"""What a profile offers to explore: its relations, and the filters that their roles give."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from kgx.model import STATUSES
from kgx.profile import Settings
from kgx.profile.settings import ANY_TOPIC, CONFIDENCE, VALUE, RelationType

RELATION, REGION, FROM, TO, STATUS, TEXT = "relation", "region", "from", "to", "status", "text"
COUNTRY, WHOLE = "country", "part-of"
_TAKEN = {RELATION, REGION, FROM, TO, STATUS, TEXT}
_TAKEN |= {"graph", "profile", "output", "format", "help", "lang", "measure", "level", "step"}
_TAKEN |= {"over", "top", "page", "order", "kind"}
"""The other filters, and the options of the commands and pages that take filters."""


class Facet(NamedTuple):
    """A filter on the concepts of one type in one role."""

    name: str
    role: str
    type: str


@dataclass(frozen=True)
class Family:
    """Relations with the same roles, such as crop-pest and crop-disease: they fit in one table."""

    relations: tuple[str, ...]
    roles: tuple[str, ...]
    """Those that concepts fill."""
    texts: tuple[str, ...]
    """The other roles, and the details. Each is shown as one text."""
    facets: tuple[Facet, ...]
    attributes: tuple[str, ...]
    statuses: tuple[str, ...]
    """Those kept by default."""
    counts: tuple[str, ...] | None = None
    """Those of an event, which has its own day and country. None for other relations."""
    ends: tuple[str, str] | None = None
    """Two roles of one type, which make a network."""
    found: tuple[str, ...] = ()
    """What a relation of a chain has besides its roles: a value, a confidence, and its person."""

    @property
    def of_persons(self) -> bool:
        return bool(self.found)

    @property
    def name(self) -> str:
        return ",".join(self.relations)

    @property
    def is_event(self) -> bool:
        return self.counts is not None

    @property
    def has_statuses(self) -> bool:
        """An event that has no place of its own is always present."""
        return not self.is_event or len(self.statuses) > 1

    @property
    def axes(self) -> tuple[str, ...]:
        """The roles to count by."""
        return (*self.roles, *[COUNTRY] * self.is_event)

    @property
    def stated(self) -> tuple[str, ...]:
        """What an event has besides its roles and attributes."""
        return () if self.counts is None else (COUNTRY, "date", *self.counts)

    @property
    def scale(self) -> str | None:
        """The attribute by which counts are divided, from its worst value to its mildest."""
        return next(iter(self.attributes), None)

    def takes(self, name: str) -> bool:
        return name in self.attributes or any(facet.name == name for facet in self.facets)


def families(settings: Settings) -> list[Family]:
    """In the profile's order."""
    alike: dict[frozenset[tuple[str, bool]], list[str]] = {}
    for name, relation in settings.relations.items():
        roles = ((role, bool(_types(kind, settings))) for role, kind in relation.roles.items())
        alike.setdefault(frozenset([*roles, ("", relation.method == "event")]), []).append(name)
    return [_family(names, settings) for names in alike.values()]


def _family(names: list[str], settings: Settings) -> Family:
    relations = [settings.relations[name] for name in names]
    fillers = dict.fromkeys(
        (role, kind)
        for relation in relations
        for role, filler in relation.roles.items()
        for kind in _types(filler, settings)
    )
    roles = tuple(dict.fromkeys(role for role, _ in fillers))
    order = {role: place for place, role in enumerate(roles)}
    uses, kinds = Counter(kind for _, kind in fillers), Counter(role for role, _ in fillers)

    def facet(role: str, kind: str) -> Facet:
        own = [kind] * (uses[kind] == 1) + [role] * (kinds[role] == 1)
        free = (name for name in own if name not in _TAKEN and name not in settings.attributes)
        return Facet(next(free, f"{role}-{kind}"), role, kind)

    others = (role for r in relations for role in (*r.roles, *r.details, *r.context))
    tells_status = all(_tells_status(relation, settings) for relation in relations)
    facets = [facet(*pair) for pair in sorted(fillers, key=lambda pair: order[pair[0]])]
    attributes = [name for relation in relations for name in relation.attributes]
    events = settings.events if relations[0].method == "event" else None
    if events:
        further = {COUNTRY: settings.countries or ""} | relations[0].details
        facets += [
            Facet(role, role, kind) for role, kind in further.items() if _types(kind, settings)
        ]
        attributes.append("confirmation")
    return Family(
        relations=tuple(names),
        roles=roles,
        texts=tuple(dict.fromkeys(role for role in others if role not in roles)),
        facets=tuple(facets),
        attributes=tuple(dict.fromkeys(attributes)),
        statuses=("present",) if tells_status else tuple(events.states) if events else STATUSES,
        counts=events.counts if events else None,
        ends=_ends(relations),
        found=_found(relations, settings),
    )


def _ends(relations: list[RelationType]) -> tuple[str, str] | None:
    pairs = combinations(relations[0].roles, 2)
    return next(
        ((a, b) for a, b in pairs if all(r.roles[a] == r.roles[b] for r in relations)), None
    )


def _found(relations: list[RelationType], settings: Settings) -> tuple[str, ...]:
    firsts = {next(iter(relation.roles.values())) for relation in relations}
    if not settings.chains or firsts != {settings.chains.type}:
        return ()
    methods = {relation.method for relation in relations}
    is_learned = bool(methods & {"attribute", "model"})
    return (*[VALUE] * ("attribute" in methods), *[CONFIDENCE] * is_learned, WHOLE)


def _types(filler: str, settings: Settings) -> tuple[str, ...]:
    """The dictionaries whose concepts may fill a role."""
    if filler == ANY_TOPIC and filler not in settings.types:
        return settings.structure.topics
    return (filler,) if settings.types[filler].dictionary else ()


def _tells_status(relation: RelationType, settings: Settings) -> bool:
    """Whether what a document affirms of it is marked as present."""
    is_on_subject = next(iter(relation.roles.values())) == settings.structure.subjects
    has_cues = bool(settings.structure.status_cues) and is_on_subject
    return has_cues or relation.default_status == "present"

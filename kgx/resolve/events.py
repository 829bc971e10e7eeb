"""Link the reports of one event, so that its counts are not added up. See docs/events.md."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from datetime import date
from itertools import groupby
from math import dist

import msgspec

from kgx.model import Extraction, Relation, one_a_label
from kgx.profile import Profile
from kgx.profile.settings import CONFIRMED, ROUNDED, SUSPECTED
from kgx.rdf.mapping import Mapper, Nodes, Pairs, event_facts
from kgx.rdf.schema import COORDINATES
from kgx.rdf.terms import Terms, literal
from kgx.resolve.groups import Group
from kgx.structure.values import days_of

_TELLING = 20
"""The least count that two events are unlikely to share."""
_SAME_STORY = 2
"""In days. So long, several papers call one event new."""
_UPDATED = 4
"""How many times as late as another report an update may come."""
_NEAR = 1.0
"""In degrees. Further apart, a town does not lie in a district."""
_VAGUE = 1
"""The fit of a report that shares nothing but its topic, country and time."""
_MOST_CANDIDATES = 50
"""For each place or count, only the latest groups are tried, which bounds the time."""


class _Report(msgspec.Struct, array_like=True, gc=False):
    topic: str
    country: str
    day: str
    """Empty if neither the event nor its document has a date."""
    iri: str
    date: str | None
    published: str | None
    confirmed: bool
    counts: dict[str, int]
    details: dict[str, list[str]]
    """The labels in each further role."""
    places: dict[str, list[str]]
    """By kind, the keys of their labels."""
    points: list[tuple[float, float]]
    """Of those that are smaller than an area."""
    news: str | None
    span: tuple[int, int] | None
    """From the event to its report, as day numbers."""


class _Event:
    """A group in the making."""

    def __init__(self) -> None:
        self.reports: list[_Report] = []
        self.counts: dict[str, int] = {}
        self.subjects: set[str] = set()
        self.places: dict[str, set[str]] = defaultdict(set)
        self.points: set[tuple[float, float]] = set()
        self.figures: set[tuple[str, int]] = set()
        self.last = 0


class EventJoiner:
    def __init__(self, name: str, profile: Profile, base: str) -> None:
        settings = profile.settings
        self._name, self._kind, self._base = name, settings.relations[name], base
        self._mapper, self._key = Mapper(profile, base), profile.manifest.language.key
        events = settings.events
        self._days_apart, self._size = (events.days_apart, events.size) if events else (0, "")
        subjects = settings.structure.subjects
        self._subject_role = next((r for r, t in self._kind.details.items() if t == subjects), "")
        self._members = profile.dictionaries[subjects].members if subjects else {}

    def notes(self, extraction: Extraction, nodes: Nodes) -> bytes:
        pairs = zip(extraction.relations, nodes.relations, strict=True)
        published = extraction.header.date
        reports = [self._report(r, n[0], published) for r, n in pairs if r.type == self._name]
        return msgspec.msgpack.encode(reports) if reports else b""

    def _report(self, relation: Relation, iri: str, published: str | None) -> _Report:
        facts, counts = event_facts(relation, [], published), relation.attributes["counts"]
        details = {role: one_a_label(relation.roles[role]) for role in self._kind.details}
        places, points = defaultdict(list), []
        for mention in (m for found in details.values() for m in found if m.value("kind")):
            places[str(mention.value("kind"))].append(" ".join(self._key(mention.label)))
            north, east = map(mention.value, COORDINATES)
            if (
                isinstance(north, float)
                and isinstance(east, float)
                and mention.value("kind") != "area"
            ):
                points.append((north, east))
        days = [*days_of(str(facts["date"]))] if facts["date"] else []
        days += [date.fromisoformat(published)] if published else []
        return _Report(
            topic=relation.roles[next(iter(self._kind.roles))][0].label,
            country=str(facts["country"] or ""),
            day=str(facts["day"] or ""),
            iri=iri,
            date=str(facts["date"]) if facts["date"] else None,
            published=published,
            confirmed=facts["confirmation"] == CONFIRMED,
            counts=counts if isinstance(counts, dict) else {},
            details={role: [m.label for m in found] for role, found in details.items()},
            places=places,
            points=points,
            span=(days[0].toordinal(), days[-1].toordinal()) if days else None,
            news=str(news) if (news := relation.attributes["news"]) else None,
        )

    def groups(self, notes: Iterable[bytes]) -> list[Group]:
        decode = msgspec.msgpack.Decoder(list[_Report]).decode
        reports = [report for noted in notes for report in decode(noted)]
        reports.sort(key=lambda r: (r.topic, r.country, r.published or r.day, r.iri))
        alike = groupby(reports, lambda report: (report.topic, report.country))
        return [self._group(event) for _, run in alike for event in self._linked(run)]

    def _linked(self, reports: Iterable[_Report]) -> list[_Event]:
        """In order of publication, each report joins the event that it fits best, if any."""
        events: list[_Event] = []
        index: dict[Hashable, dict[_Event, None]] = defaultdict(dict)
        for report in reports:
            signs = list(_signs(report))
            earliest = report.span[0] - _UPDATED * self._days_apart if report.span else 0
            known = (event for sign in signs for event in reversed(index[sign]))
            tried = {event: None for event in known if not 0 < event.last < earliest}
            fits = {event: fit for event in tried if (fit := self._fit(report, event))}
            if not fits or (max(fits.values()) == _VAGUE and len(fits) > 1):
                events.append(event := _Event())
            else:
                event = max(fits, key=lambda event: (fits[event], event.last))
            self._add(report, event)
            for latest in (index[sign] for sign in signs):
                latest[event] = latest.pop(event, None)
                if len(latest) > _MOST_CANDIDATES:
                    del latest[next(iter(latest))]
        return events

    def _add(self, report: _Report, event: _Event) -> None:
        event.reports.append(report)
        event.points.update(report.points)
        event.figures.update(report.counts.items())
        event.subjects.update(report.details.get(self._subject_role, ()))
        event.last = max(event.last, report.span[1] if report.span else 0)
        for name, count in report.counts.items():
            event.counts[name] = max(count, event.counts.get(name, 0))
        for kind, keys in report.places.items():
            event.places[kind].update(keys)

    def _fit(self, report: _Report, event: _Event) -> int:
        """0 if they differ, and otherwise more for each thing that they share."""
        equal = [count for name, count in report.counts.items() if (name, count) in event.figures]
        same = [count for count in equal if count >= _TELLING]
        shared, subjects = _shared_places(report, event), report.details.get(self._subject_role, ())
        if subjects and event.subjects and not any(self._akin(s, event.subjects) for s in subjects):
            return 0
        if shared == 0 and not any(count % 100 for count in same):
            return 0
        if not (report.span and event.last):
            return _VAGUE + len(equal) if same or (shared and equal) else 0
        gap, is_update = report.span[0] - event.last, report.news == "update" and shared
        if gap > self._days_apart * (_UPDATED if is_update else 1):
            return 0
        if not same and self._is_another(report, event, gap, shared):
            return 0
        return _VAGUE + (shared or 0) + 2 * len(same)

    def _akin(self, one: str, others: set[str]) -> bool:
        return any(one in self._members[other] or other in self._members[one] for other in others)

    def _is_another(self, report: _Report, event: _Event, gap: int, shared: int | None) -> bool:
        """For a report that shares no count with the event."""
        own, known = report.counts, event.counts
        size, known_size = own.get(self._size), known.get(self._size)
        is_smaller = any(count < known.get(name, 0) for name, count in own.items())
        return bool(
            (size and known_size and abs(size - known_size) > ROUNDED * known_size)
            or (shared is None and (gap > 1 or own.keys() & known.keys()))
            or (report.news == "fresh" and gap > _SAME_STORY)
            or (report.date and gap > 0 and is_smaller)
        )

    def _group(self, event: _Event) -> Group:
        reports, first = event.reports, min(event.reports, key=lambda r: (not r.date, r.day or "~"))
        facts = {
            "confirmation": CONFIRMED if any(report.confirmed for report in reports) else SUSPECTED,
            "country": first.country,
            "date": first.date,
            "day": min(filter(None, (report.day for report in reports)), default=None),
            "reports": len(reports),
        }
        pairs: Pairs = []
        for role, kind in (self._kind.roles | self._kind.details).items():
            named = (label for r in reports for label in r.details.get(role, [r.topic]))
            labels, term = list(dict.fromkeys(named)), Terms.of_property(role)
            concepts = list(filter(None, (self._mapper.concept(kind, label) for label in labels)))
            pairs += [(term, concept) for concept in concepts]
            if labels and (role in self._kind.details or not concepts):
                pairs.append((Terms.of_property(f"{role}-text"), literal("; ".join(labels))))
        pairs += self._mapper.event_pairs(facts | event.counts)
        return Group.of(self._kind.linked or "", self._base, [r.iri for r in reports], pairs)


def _signs(report: _Report) -> Iterator[Hashable]:
    """What an event must have one of, to be tried."""
    yield from (key for keys in report.places.values() for key in keys)
    yield from (count for count in report.counts.values() if count >= _TELLING)
    yield None


def _shared_places(report: _Report, event: _Event) -> int | None:
    """How many places they share. 0 if the smaller ones differ, None if one has none."""
    own = {key for keys in report.places.values() for key in keys}
    known = {key for keys in event.places.values() for key in keys}
    if not own or not known:
        return None
    for kind, keys in report.places.items():
        if event.places.get(kind) and known.isdisjoint(keys) and own.isdisjoint(event.places[kind]):
            return 0
    if (
        report.points
        and event.points
        and not any(dist(a, b) < _NEAR for a in report.points for b in event.points)
    ):
        return 0
    return len(own & known)

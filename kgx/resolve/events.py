"""Link the reports of one event, so that its counts are not added up. See docs/events.md."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from datetime import date
from itertools import groupby

import msgspec

from kgx.model import Extraction, Relation, one_a_label
from kgx.profile import Profile
from kgx.profile.settings import CONFIRMATIONS
from kgx.rdf.mapping import Mapper, Nodes, Pairs, event_facts
from kgx.rdf.terms import Terms, literal
from kgx.resolve.groups import Group
from kgx.structure.values import days_of

_TELLING = 20
"""The least count that two events are unlikely to share."""
_ROUNDED = 0.1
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

    @property
    def span(self) -> tuple[int, int] | None:
        """From the event to its report, as day numbers."""
        days = [*days_of(self.date)] if self.date else []
        days += [date.fromisoformat(self.published)] if self.published else []
        return (days[0].toordinal(), days[-1].toordinal()) if days else None


class _Event:
    """A group in the making."""

    def __init__(self) -> None:
        self.reports: list[_Report] = []
        self.counts: dict[str, int] = {}
        self.hosts: set[str] = set()
        self.places: dict[str, set[str]] = defaultdict(set)
        self.last = 0


class EventJoiner:
    def __init__(self, name: str, profile: Profile, base: str) -> None:
        settings = profile.settings
        self._name, self._kind, self._base = name, settings.relations[name], base
        self._mapper, self._key = Mapper(profile, base), profile.manifest.language.key
        self._events = events = settings.events
        self._days_apart = events.days_apart if events else 0
        subjects = settings.structure.subjects
        self._host_role = next((r for r, t in self._kind.details.items() if t == subjects), "")
        self._members = profile.dictionaries[subjects].members if subjects else {}

    def notes(self, extraction: Extraction, nodes: Nodes) -> bytes:
        pairs = zip(extraction.relations, nodes.relations, strict=True)
        published = extraction.header.date
        reports = [self._report(r, n[0], published) for r, n in pairs if r.type == self._name]
        return msgspec.msgpack.encode(reports) if reports else b""

    def _report(self, relation: Relation, iri: str, published: str | None) -> _Report:
        facts, counts = event_facts(relation, [], published), relation.attributes["counts"]
        details = {role: one_a_label(relation.roles[role]) for role in self._kind.details}
        places = defaultdict(list)
        for mention in (m for found in details.values() for m in found if m.value("kind")):
            places[str(mention.value("kind"))].append(" ".join(self._key(mention.label)))
        return _Report(
            topic=relation.roles[next(iter(self._kind.roles))][0].label,
            country=str(facts["country"] or ""),
            day=str(facts["day"] or ""),
            iri=iri,
            date=str(facts["date"]) if facts["date"] else None,
            published=published,
            confirmed=facts["confirmation"] == CONFIRMATIONS[0],
            counts=counts if isinstance(counts, dict) else {},
            details={role: [m.label for m in found] for role, found in details.items()},
            places=places,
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
            tried = {e: None for sign in signs for e in reversed(index[sign])}
            fits = {event: fit for event in tried if (fit := self._fit(report, event))}
            if not fits or (max(fits.values()) == 1 and len(fits) > 1):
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
        event.hosts.update(report.details.get(self._host_role, ()))
        event.last = max(event.last, report.span[1] if report.span else 0)
        for name, count in report.counts.items():
            event.counts[name] = max(count, event.counts.get(name, 0))
        for kind, keys in report.places.items():
            event.places[kind].update(keys)

    def _fit(self, report: _Report, event: _Event) -> int:
        """0 if they differ; 1 if nothing sets them apart; more for each thing that they share."""
        figures = {(n, c) for r in event.reports[-_MOST_CANDIDATES:] for n, c in r.counts.items()}
        same = [c for n, c in report.counts.items() if c >= _TELLING and (n, c) in figures]
        exact = sum(count % 100 > 0 for count in same)
        shared = _shared_places(report, event)
        span, hosts = report.span, report.details.get(self._host_role, ())
        if span and event.last:
            gap = span[0] - event.last
            if gap > self._days_apart or (shared is None and not same and gap > 1):
                return 0
        elif not same:
            return 0
        if shared == 0 and not exact:
            return 0
        if hosts and event.hosts and not any(self._akin(a, b) for a in hosts for b in event.hosts):
            return 0
        if not same and (self._is_other_herd(report, event) or _starts_later(report, event)):
            return 0
        return 1 + (shared or 0) + 2 * len(same)

    def _akin(self, one: str, other: str) -> bool:
        return one in self._members[other] or other in self._members[one]

    def _is_other_herd(self, report: _Report, event: _Event) -> bool:
        """The first of the counts is the size of the population, which stays the same."""
        name = self._events.counts[0] if self._events and self._events.counts else ""
        sizes = report.counts.get(name), event.counts.get(name)
        return bool(sizes[0] and sizes[1] and abs(sizes[0] - sizes[1]) > _ROUNDED * sizes[1])

    def _group(self, event: _Event) -> Group:
        reports, first = event.reports, min(event.reports, key=lambda r: (not r.date, r.day or "~"))
        facts = {
            "confirmation": CONFIRMATIONS[not any(report.confirmed for report in reports)],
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
    """How many places they share. 0 if those of one kind all differ, None if one has none."""
    own = {key for keys in report.places.values() for key in keys}
    known = {key for keys in event.places.values() for key in keys}
    if not own or not known:
        return None
    for kind, keys in report.places.items():
        if event.places.get(kind) and known.isdisjoint(keys) and own.isdisjoint(event.places[kind]):
            return 0
    return len(own & known)


def _starts_later(report: _Report, event: _Event) -> bool:
    """Whether it has counts of its own, and began after all that was written of the event."""
    if not (report.date and report.counts and event.counts and report.span):
        return False
    is_smaller = any(count < event.counts.get(name, 0) for name, count in report.counts.items())
    return is_smaller and report.span[0] > event.last

"""Merge the tuples of one event, or of one place, into a relation."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Final

from kgx.model import Attributes, Evidence, Mention, Relation, one_a_label
from kgx.model.mention import BY_POSITION
from kgx.profile import Profile
from kgx.profile.settings import CONFIRMED, ROUNDED, SUSPECTED, EventSettings
from kgx.relate.events.counts import Count
from kgx.relate.events.story import Fact
from kgx.relate.findings import passage
from kgx.structure import Outline

_NEWS: Final = 12
"""After so many clauses on an event, a text has turned to its background."""
_DECIDING: Final = 3
"""So many first clauses tell whether an event is only suspected."""


def merged(
    facts: list[Fact], name: str, outline: Outline, events: EventSettings, profile: Profile
) -> Iterator[Relation]:
    """With one role, a relation for each topic and country. With two, for each place and state."""
    kind, subjects = profile.settings.relations[name], profile.settings.structure.subjects
    topic_role, *place_role = kind.roles
    by_event: dict[tuple[str, str], list[Fact]] = defaultdict(list)
    for fact in facts:
        by_event[fact.key].append(fact)
    named = one_a_label(m for m in outline.kept_mentions() if m.type == subjects)
    for (topic, country), whole in by_event.items():
        present = [fact for fact in whole if fact.status == "present"]
        groups = _by_place(whole) if place_role else [(None, whole)] * bool(present)
        sites = [group for _, group in groups if group[0].status == "present"]
        usual = tuple(subject for subject in named if _fits(topic, subject, profile))[:1]
        overall, day = _subjects(present, profile) or usual, _date(present)
        for place, group in groups:
            # A place takes what its own clauses leave unsaid from its event.
            own = [fact for fact in group if fact.status == "present"] or group
            is_present = own[0].status == "present"
            counted = [fact for fact in group if not place or _is_one_site(fact)]
            counts = _counts(present if place and is_present and len(sites) == 1 else counted)
            found = {
                subjects: _subjects(own, profile) or (overall if is_present else usual),
                events.place: _in_order([place for fact in own for place in fact.places]),
                events.count: _in_order([count.mention for count in counts]),
            }
            roles = {topic_role: _in_order([fact.topic for fact in own])}
            roles |= {role: (_as_place(place, events.place),) for role in place_role if place}
            roles |= {role: found.get(filler, ()) for role, filler in kind.details.items()}
            attributes: Attributes = {
                "status": own[0].status,
                "state": events.states["absent" if _is_over(group) else own[0].status],
                "confirmation": _confirmation(own, present) if is_present else None,
                "country": country or None,
                "date": _date(own) or (day if is_present else None),
                "counts": _totals(counts, events.counts),
                "news": _news(own),
            }
            yield Relation(name, roles, attributes, _evidence(own, outline))


def _news(facts: list[Fact]) -> str | None:
    """Whether its first clauses call it a new event, or give an update of one."""
    cues = {name for fact in facts[:_DECIDING] for name in fact.statement.cues}
    return None if "notified" in cues else next((n for n in ("fresh", "update") if n in cues), None)


def _is_over(group: list[Fact]) -> bool:
    """Whether the text's first word on it is that it has ended."""
    return group[0].status == "absent"


def _by_place(facts: list[Fact]) -> list[tuple[Mention | None, list[Fact]]]:
    """A country or an area counts as a place where the text names none inside it."""
    groups: dict[tuple[str, str], tuple[Mention | None, list[Fact]]] = {}
    placed = {fact.status for fact in facts if fact.places}
    inner = {_area(p, f) for f in facts for p in f.places if p.value("kind") != "area"}
    for fact in facts:
        nation = [fact.nation] if fact.nation and fact.status not in placed else []
        for place in one_a_label(fact.places) or nation:
            if place.value("kind") == "area" and _area(place, fact) in inner:
                continue
            identity = str(place.value("code") or place.label), fact.status
            groups.setdefault(identity, (place, []))[1].append(fact)
    return [
        group
        for (place, status), group in groups.items()
        if status != "expected" or (place, "present") not in groups
    ]


def _area(place: Mention, fact: Fact) -> tuple[object, ...]:
    return place.value("area"), fact.status


def _as_place(mention: Mention, kind: str) -> Mention:
    return mention.standing_for(mention.label, kind).read_as(mention.label, mention.values)


def _is_one_site(fact: Fact) -> bool:
    """Whether its places lie in one another, so that its counts are those of each."""
    kinds = [place.value("kind") for place in fact.places]
    return len(set(kinds)) == len(kinds)


def _in_order(mentions: list[Mention]) -> tuple[Mention, ...]:
    return tuple(sorted(set(mentions), key=BY_POSITION))


def _subjects(facts: list[Fact], profile: Profile) -> tuple[Mention, ...]:
    """A group's name adds nothing once one of its members has been named."""
    kept: list[Mention] = []
    labels: set[str] = set()
    for fact in [fact for fact in facts if not fact.is_shared and fact.statement.subjects] or facts:
        named = [s for s in fact.statement.subjects if _fits(fact.topic.label, s, profile)]
        labels.update(subject.label for subject in named)
        kept += [
            s for s in named if len(profile.dictionaries[s.type].members[s.label] & labels) == 1
        ]
    return _in_order(kept)


def _fits(topic: str, subject: Mention, profile: Profile) -> bool:
    return topic not in profile.usual.members or profile.usual.fits(topic, subject.label)


def _confirmation(own: list[Fact], whole: list[Fact]) -> str:
    """Suspected if its first clauses hedge, and none of them tells of a confirmation."""
    for facts in (own, whole):
        cues = [fact.statement.cues for fact in facts[:_DECIDING]]
        if any("confirmed" in found and "suspected" not in found for found in cues):
            return CONFIRMED
        if any("suspected" in found for found in cues):
            return SUSPECTED
    return CONFIRMED


def _date(facts: list[Fact]) -> str | None:
    """The first date of onset, or else of confirmation, or else of announcement."""
    days = [
        (at >= _NEWS, day.rank, not day.is_recent, at, day.iso)
        for at, fact in enumerate(facts)
        for day in fact.statement.days
        if day.is_recent or fact.is_lead or (at < _NEWS and not day.rank)
    ]
    return min(days, key=lambda day: day[:4])[4] if days else None


def _counts(facts: list[Fact]) -> list[Count]:
    counts = [(at, c) for at, f in enumerate(facts) if not f.is_shared for c in f.statement.counts]
    return [count for at, count in counts if at < _NEWS or count.table]


def _totals(counts: list[Count], names: tuple[str, ...]) -> dict[str, int]:
    totals = {name: _total([count for count in counts if count.name == name]) for name in names}
    return {name: total for name, total in totals.items() if total is not None}


def _total(counts: list[Count]) -> int | None:
    """One figure, or the sum that the text gives. Figures of several sites are not added up."""
    tables: dict[int, int] = defaultdict(int)
    for count in counts:
        tables[count.table] += count.value
    tables.pop(0, None)
    values = list(tables.values()) or list(dict.fromkeys(count.value for count in counts))
    if not values:
        return None
    largest, rest = max(values), sum(values) - max(values)
    if tables:
        return largest if largest == rest else largest + rest
    near = [value for value in values if abs(value - values[0]) <= ROUNDED * value]
    stated = max(near, key=lambda value: len(str(value).rstrip("0")))
    is_main = sum(count.value in near for count in counts) > 1 or values[0] == largest
    is_listed = len(counts) > 1 and counts[1].mention.first - counts[0].mention.stop == 1
    return largest if largest == rest else stated if is_main and not is_listed else None


def _evidence(facts: list[Fact], outline: Outline) -> tuple[Evidence, ...]:
    """One piece a sentence. The first names the topic and says that it was found, if any does."""
    pieces: dict[int, Evidence] = {}
    for fact in sorted(facts, key=lambda f: not (f.statement.topics and f.statement.verb)):
        statement = fact.statement
        if statement.sentence not in pieces:
            cue = statement.verb or next(iter(statement.cues.values()), None)
            rule = "sentence" if statement.topics else "neighbour"
            centre = cue.first if cue else statement.first
            pieces[statement.sentence] = passage(
                outline.tokens, statement.sentence, centre, rule, cue
            )
    return tuple(pieces.values())

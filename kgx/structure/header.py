"""Read the date, regions and issue number that hold for a whole document.

Mastheads also carry stale numbers and the next issue's date, so matches are weighed by where they
are and by whether their pattern calls them `sure` or `likely`.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from datetime import date
from operator import itemgetter
from typing import Final, TypeVar

from kgx.errors import InputError
from kgx.lexicon.automaton import Automaton, Match
from kgx.lexicon.grammar import LONGEST_MATCH
from kgx.lexicon.tokens import Tokens
from kgx.model import Document, Header, Mention
from kgx.model.mention import BY_POSITION
from kgx.profile import Profile
from kgx.profile.profile import DATE_PARTS

T = TypeVar("T", bound=Hashable)

TOP: Final = 120
"""The number of tokens in which a masthead is looked for."""
_WEIGHTS: Final = {"sure": 3, "likely": 2, "ignore": 0}
_MARGINS_READ: Final = 5
_FEWEST_PLACES, _SHARE_OF_PLACES = 3, 0.75
_CENTURY_PIVOT: Final = 45


def read_header(tokens: Tokens, mentions: Sequence[Mention], profile: Profile) -> Header:
    settings, patterns = profile.settings.header, profile.lexicon.patterns
    day = _given_date(tokens.document, profile)
    if not day and settings.date:
        dates = patterns[settings.date]
        day = _elect(tokens, dates, lambda match: _date(match, dates, tokens), _in_order)
    issue = None
    if settings.issue:
        numbers = patterns[settings.issue]
        issue = _elect(tokens, numbers, lambda match: _number(match, tokens), _in_order)
    regions: tuple[Mention, ...] = ()
    if settings.regions:
        regions = _regions(tokens, patterns[settings.regions], mentions, day, profile)
    return Header(day, regions, issue)


def _elect(
    tokens: Tokens,
    pattern: Automaton,
    value: Callable[[Match], T | None],
    order: Callable[[T], tuple[int, str]] | None = None,
) -> T | None:
    """The masthead's value or the margins', and failing those the body's.

    Either may be left over from an earlier issue. If values have an `order`, the later wins.
    """

    def votes(matches: list[Match]) -> list[tuple[int, T]]:
        weighted = [(_WEIGHTS.get(match.value or "", 1), match) for match in matches]
        return [(weight, found) for weight, match in weighted if weight and (found := value(match))]

    at_top = pattern.scan(tokens, 0, min(TOP + LONGEST_MATCH, tokens.count))
    margins = [(a, b) for mark, a, b in tokens.marks if a >= TOP and mark.kind == "margin"]
    in_margins = [m for a, b in margins[:_MARGINS_READ] for m in pattern.scan(tokens, a, b)]
    zones = votes([match for match in at_top if match.origin < TOP]), votes(in_margins)
    best = [max(zone, key=itemgetter(0)) for zone in zones if zone]
    if order and len(best) == 2 and best[1][0] == _WEIGHTS["sure"]:
        return max((found for _, found in best), key=order)
    if best and (weightiest := max(best, key=itemgetter(0)))[0] > 1:
        return weightiest[1]
    tally = Counter({found: _WEIGHTS["sure"] for _, found in best})
    for weight, found in votes(pattern.scan(tokens, TOP, tokens.count)):
        tally[found] += weight - 1
    return next((found for found, count in tally.most_common(1) if count), None)


def _in_order(value: str) -> tuple[int, str]:
    """Sorts numbers, and dates in ISO form."""
    return len(value), value


def _number(match: Match, tokens: Tokens) -> str:
    return tokens.quote(match.first, match.stop).lstrip("0")


def _regions(
    tokens: Tokens,
    pattern: Automaton,
    mentions: Sequence[Mention],
    day: str | None,
    profile: Profile,
) -> tuple[Mention, ...]:
    """The regions covered, under the names that they had on that day."""
    named: dict[str, Mention] = {}

    def labels(match: Match) -> frozenset[str]:
        span = match.first, match.stop
        low, high = (bisect_left(mentions, at, key=BY_POSITION) for at in span)
        inside = [m for m in mentions[low:high] if m.type in profile.dictionaries]
        inside = [then for m in inside for then in _as_of(m, day, profile)]
        return frozenset(named.setdefault(m.label, m).label for m in inside)

    covered = _elect(tokens, pattern, labels) or ()
    return tuple(named[label] for label in sorted(covered))


def with_places(header: Header, places: Sequence[Mention], profile: Profile) -> Header:
    """A document that names no region covers the one in which nearly all its places lie."""
    votes: dict[str, list[Mention]] = {}
    for place in places if not header.regions else ():
        label = str(dict(place.values).get("region"))
        for kind, dictionary in profile.dictionaries.items():
            if label in dictionary.concepts:
                for region in _as_of(place.standing_for(label, kind), header.date, profile):
                    votes.setdefault(region.label, []).append(region)
    most = max(votes.values(), key=len, default=[])
    is_clear = len(most) >= max(_FEWEST_PLACES, _SHARE_OF_PLACES * len(places))
    return header._replace(regions=(most[0],)) if is_clear else header


def _as_of(region: Mention, day: str | None, profile: Profile) -> list[Mention]:
    """After a merger a region stands for its group. Before it, a group stands for its members."""
    if not day or not (merger := profile.settings.header.regions_merged):
        return [region]
    concepts = profile.dictionaries[region.type].concepts
    labels: Sequence[str] = concepts[region.label].children
    if day >= str(merger):
        labels = [c.label for c in concepts.values() if region.label in c.children]
    return [region.standing_for(label) for label in labels] or [region]


def iso_date(text: str) -> str | None:
    """The day of a date in ISO form, with or without a time."""
    try:
        return date.fromisoformat(text.strip().replace("T", " ").partition(" ")[0]).isoformat()
    except ValueError:
        return None


def written_date(text: str, profile: Profile) -> str | None:
    """The ISO form of a date written as the profile's documents write them."""
    if not (pattern := profile.settings.header.date):
        return None
    tokens = profile.lexicon.tokenize(Document("", text))
    dates = profile.lexicon.patterns[pattern]
    matches = dates.scan(tokens, 0, tokens.count)
    return _date(matches[0], dates, tokens) if matches else None


def _given_date(document: Document, profile: Profile) -> str | None:
    if not document.date:
        return None
    if parsed := iso_date(document.date) or written_date(document.date, profile):
        return parsed
    cause = f'"{document.id}" has the date "{document.date}"; write a real day, as YYYY-MM-DD'
    raise InputError(document.source, cause)


def _date(match: Match, pattern: Automaton, tokens: Tokens) -> str | None:
    """The date that the parts named year, month and day make, if there is such a day."""
    parts = [pattern.part(tokens, match, name) for name in DATE_PARTS]
    try:
        year, month, day = (int(p.value or tokens.quote(p.first, p.first + 1)) for p in parts if p)
        if year < 100:
            year += 1900 if year > _CENTURY_PIVOT else 2000
        return date(year, month, day).isoformat()
    except ValueError:
        return None

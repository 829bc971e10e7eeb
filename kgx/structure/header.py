"""Read the date, regions and issue number that hold for a whole document.

Mastheads also carry stale numbers and the next issue's date, so every match votes for its value.
A match has more weight near the top or in a margin, and when its pattern calls it `sure`.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from datetime import date
from operator import attrgetter
from typing import TypeVar

from kgx.errors import InputError
from kgx.lexicon.automaton import Match
from kgx.lexicon.tokens import Tokens
from kgx.model import Document, Header, Mention
from kgx.profile import Profile

T = TypeVar("T", bound=Hashable)

TOP = 120
"""The number of tokens in which a masthead is looked for."""
_PROMINENT = {"sure": 6, "likely": 4, None: 3}
_ELSEWHERE = {"sure": 2, "likely": 1, None: 0}
_CENTURY_PIVOT = 45


def read_header(tokens: Tokens, mentions: Sequence[Mention], profile: Profile) -> Header:
    patterns = profile.settings.header
    margins = bytearray(tokens.count)
    for mark, first, stop in tokens.marks:
        if mark.kind == "margin":
            margins[first:stop] = b"\1" * (stop - first)

    def elect(pattern: str | None, value: Callable[[Match], T | None]) -> T | None:
        if not pattern:
            return None
        votes: Counter[T] = Counter()
        for match in profile.lexicon.patterns[pattern].scan(tokens.symbols, 0, tokens.count):
            prominent = match.first < TOP or margins[match.first]
            weight = (_PROMINENT if prominent else _ELSEWHERE).get(match.value)
            if weight and (found := value(match)):
                votes[found] += weight
        return votes.most_common(1)[0][0] if votes else None

    named: dict[str, Mention] = {}

    def regions(match: Match) -> frozenset[str]:
        low, high = (bisect_left(mentions, at, key=attrgetter("first")) for at in match[:2])
        inside = [m for m in mentions[low:high] if m.type in profile.dictionaries]
        return frozenset(named.setdefault(m.label, m).label for m in inside)

    covered = elect(patterns.regions, regions) or frozenset()
    return Header(
        _given_date(tokens.document, profile) or elect(patterns.date, lambda m: _date(m, tokens)),
        tuple(mention for label, mention in named.items() if label in covered),
        elect(patterns.issue, lambda match: tokens.quote(match.first, match.stop).lstrip("0")),
    )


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
    match = next(profile.lexicon.patterns[pattern].scan(tokens.symbols, 0, tokens.count), None)
    return _date(match, tokens) if match else None


def _given_date(document: Document, profile: Profile) -> str | None:
    if not document.date:
        return None
    if parsed := iso_date(document.date) or written_date(document.date, profile):
        return parsed
    cause = f'"{document.id}" has the date "{document.date}"; write a real day, as YYYY-MM-DD'
    raise InputError(document.source, cause)


def _date(match: Match, tokens: Tokens) -> str | None:
    """The date that the parts named year, month and day make, if there is such a day."""
    parts = [match.part(name) for name in ("year", "month", "day")]
    try:
        year, month, day = (int(p.value or tokens.quote(p.first, p.first + 1)) for p in parts if p)
        if year < 100:
            year += 1900 if year > _CENTURY_PIVOT else 2000
        return date(year, month, day).isoformat()
    except ValueError:
        return None

"""Work out the numbers and dates that phrases state: "twenty-five", "last Tuesday"."""

from calendar import monthrange
from datetime import date, timedelta
from decimal import Decimal
from typing import Final

from kgx.lexicon import shapes as shape
from kgx.lexicon.automaton import Automaton
from kgx.lexicon.tokens import Tokens
from kgx.model import Mention, Value
from kgx.profile import Profile
from kgx.profile.profile import NUMBER_WORD
from kgx.profile.settings import VALUE

_PARTS: Final = ("year", "month", "day", "weekday", "back")
_CONTEXT: Final = 3
"""The most tokens that a rule may read before a date."""
_MOST_DIGITS: Final = 12
_LEAST_FACTOR: Final = 100
"""A word for a smaller number is added to the one before it."""
_DAYS_AHEAD: Final = 45
"""A date with no year may lie so long after its document's. A later one is of the year before."""


def worked_out(
    tokens: Tokens, mentions: list[Mention], day: str | None, profile: Profile
) -> list[Mention]:
    """The mentions, each with its `value` as its label if its type reads one, or else its text."""
    types, patterns = profile.settings.types, profile.lexicon.patterns
    if not any(kind.reads for kind in types.values()):
        return mentions
    words, today = patterns.get(NUMBER_WORD), date.fromisoformat(day) if day else None
    found = []
    for mention in mentions:
        kind = types[mention.type]
        value: Value | None = None
        if kind.reads == "number":
            value = number(tokens, mention.first, mention.stop, words)
        elif kind.reads and kind.pattern:
            value = _date(tokens, mention, patterns[kind.pattern], words, today)
        if value is not None:
            mention = mention.read_as(str(value), ((VALUE, value),))
        elif kind.reads:  # The grammar's value is that of a part, such as the month's number.
            mention = mention.read_as(mention.text, ())
        found.append(mention)
    return found


def number(tokens: Tokens, first: int, stop: int, words: Automaton | None) -> int | None:
    """The first whole number between two tokens, in digits, in words or in both."""
    matches = words.scan(tokens, first, stop) if words else []
    spelled = {m.first: m for m in matches if (m.value or "").isdigit()}
    at = next((at for at in range(first, stop) if at in spelled or _is_digits(tokens, at)), stop)
    if at == stop:
        return None
    total = current = Decimal(0)
    if at not in spelled:
        current, at = _digits(tokens, at, stop)
    while (word := spelled.get(at)) is not None:
        value, at = int(word.value or 0), word.stop
        if value < _LEAST_FACTOR:
            current += value
        elif value == _LEAST_FACTOR:
            current = (current or Decimal(1)) * value
        else:
            total, current = total + (current or Decimal(1)) * value, Decimal(0)
    total += current
    return int(total) if total == int(total) and total < 10**_MOST_DIGITS else None


def _is_digits(tokens: Tokens, at: int) -> bool:
    return tokens.shapes[at] == shape.NUMBER


def _digits(tokens: Tokens, at: int, stop: int) -> tuple[Decimal, int]:
    """A figure, and the token after it. Three digits after a separator are thousands."""
    whole, at = tokens.quote(at, at + 1), at + 1
    while at < stop:
        after = at + (
            tokens.shapes[at] in shape.COMMA + shape.STOP and tokens.gaps[at] == shape.GLUED
        )
        if after == stop or not _is_digits(tokens, after):
            break
        group = tokens.quote(after, after + 1)
        is_inner = len(group) == 2 and tokens.shapes.startswith(
            shape.COMMA + shape.NUMBER, after + 1
        )  # As in 1,20,000.
        if len(group) != 3 and not is_inner:
            return (Decimal(f"{whole}.{group}"), after + 1) if after > at else (Decimal(whole), at)
        whole, at = whole + group, after + 1
    return Decimal(whole), at


def _date(
    tokens: Tokens,
    mention: Mention,
    pattern: Automaton,
    words: Automaton | None,
    today: date | None,
) -> str | None:
    """In ISO form, as precise as the phrase. One that is relative needs the document's date."""
    parts: dict[str, int] = {}
    unit = ""
    start = tokens.sentences[tokens.sentence_of(mention.first)]
    around = pattern.scan(tokens, max(mention.first - _CONTEXT, start), mention.stop)
    for match in [match for match in around if match.first == mention.first]:
        for name in _PARTS:
            if part := pattern.part(tokens, match, name):
                given = part.value if (part.value or "").lstrip("-").isdigit() else None
                value = int(given) if given else number(tokens, part.first, part.stop, words)
                parts |= {} if value is None else {name: value}
        unit = (part.value or "") if (part := pattern.part(tokens, match, "unit")) else ""
    try:
        if "year" in parts:
            return _iso(parts["year"], parts.get("month"), parts.get("day"))
        return _relative(parts, unit, today) if today else None
    except (ValueError, OverflowError):  # There is no such day.
        return None


def _relative(parts: dict[str, int], unit: str, today: date) -> str | None:
    back, month, day = parts.get("back"), parts.get("month"), parts.get("day")
    if month and unit == "year":
        return _iso(today.year - (back or 0), month, day)
    if month:
        ahead = {1: -today.day, -1: 366}.get(back or 0, _DAYS_AHEAD if day else 0)
        latest = today + timedelta(ahead)
        return _iso(latest.year - ((month, day or 1) > (latest.month, latest.day)), month, day)
    if weekday := parts.get("weekday"):
        if unit == "week":
            return str(today + timedelta(weekday - today.isoweekday() - 7 * (back or 0)))
        since = (today.isoweekday() - weekday) % 7
        return str(today - timedelta({1: since or 7, -1: since - 7}.get(back or 0, since)))
    if back is None:
        return None
    if unit == "day":
        return str(today - timedelta(back))
    if unit == "week":
        return str(today - timedelta(7 * back))[:7]
    if unit == "month":
        year, month = divmod(today.year * 12 + today.month - 1 - back, 12)
        return _iso(year, month + 1, None)
    return _iso(today.year - back, None, None) if unit == "year" else None


def _iso(year: int, month: int | None, day: int | None) -> str:
    return str(date(year, month or 1, day or 1))[: 4 if not month else 10 if day else 7]


def days_of(iso: str) -> tuple[date, date]:
    """The first and last days of a year, a month or a day."""
    year, month, day = [*map(int, iso.split("-")), 0, 0][:3]
    last = date(year, month or 12, day or monthrange(year, month or 12)[1])
    return date(year, month or 1, day or 1), last

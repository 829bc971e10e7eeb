"""The state of each place at the end of each month."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from kgx.errors import UsageError
from kgx.explore.explorer import Explorer
from kgx.explore.families import STATUS
from kgx.explore.selection import Selection

MOST_MONTHS = 12
_CARRIED = 3
"""For so many months with no news, a place keeps its state."""


class Point(NamedTuple):
    place: str
    latitude: float
    longitude: float
    country: str


class Word(NamedTuple):
    """The last word on one topic at a point."""

    topic: str
    state: str
    day: str


class Months:
    """The filters may be those of another kind of event, whose own statuses then do not apply."""

    def __init__(self, explorer: Explorer, selection: Selection, most: int | None = None) -> None:
        if not (family := explorer.mapped) or not selection.family.is_event:
            raise UsageError("only events have places on this profile's map; leave out --relation")
        if selection.family != family:
            every = explorer.select({"relation": family.name}).statuses
            selection = replace(
                selection.without(STATUS), family=family, relations=family.relations
            )
            selection = replace(selection, statuses=every)
        self.selection, self.sparql = selection, explorer.queries.by_place(selection)
        self.answer = explorer.answer(self.sparql)
        news: dict[str, dict[tuple[Point, str], Word]] = defaultdict(dict)
        self.unplaced = set()
        for month, topic, country, place, latitude, longitude, state, day in self.answer.rows:
            if isinstance(latitude, float) and isinstance(longitude, float):
                name = ", ".join(dict.fromkeys(map(str, filter(None, (place, country)))))
                key = Point(name, latitude, longitude, str(country or "")), str(topic)
                news[str(month)][key] = Word(str(topic), str(state), str(day))
            else:
                self.unplaced.add((country, place))
        self.count = len(news)
        over = events.states["absent"] if (events := explorer.settings.events) else ""
        self.points = {
            month: _at_end(month, news, over) for month in sorted(news)[-(most or MOST_MONTHS) :]
        }


def _at_end(
    month: str, news: dict[str, dict[tuple[Point, str], Word]], over: str
) -> dict[Point, list[Word]]:
    """Once it is `over` in a whole country, the earlier news of its places no longer holds."""
    number = int(month[:4]) * 12 + int(month[5:]) - 1
    last: dict[tuple[Point, str], Word] = {}
    for earlier in range(number - _CARRIED, number + 1):
        last |= news.get(f"{earlier // 12:04}-{earlier % 12 + 1:02}", {})
    points = defaultdict(list)
    whole = {
        (p.country, t): w for (p, t), w in last.items() if p.place == p.country and w.state == over
    }
    for (point, topic), word in last.items():
        if word.day >= whole.get((point.country, topic), word).day:
            points[point].append(word)
    return points

"""Documents counted by region or by period, and what each count means."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import Any, Literal, NamedTuple

from kgx.errors import UsageError, unknown
from kgx.explore.concepts import Entry
from kgx.explore.explorer import Explorer
from kgx.explore.families import REGION
from kgx.explore.queries import Step
from kgx.explore.selection import Selection
from kgx.store.answer import Answer

MEASURES, LEVELS, STEPS = ("documents", "share"), ("new", "old"), ("month", "year")
State = Literal["found", "absent", "silent", "missing"]
_MOST_YEARS_BY_MONTH = 15


class Tally(NamedTuple):
    documents: int = 0
    """Those that pass the filters."""
    present: int = 0
    absent: int = 0
    """Those that affirm the chosen concepts, and those that only deny them, at any level."""
    total: int = 0
    levels: tuple[int, ...] = ()
    """`documents` by their worst level. Those with none are left out."""

    @property
    def state(self) -> State:
        if self.documents:
            return "found"
        if self.absent and not self.present:
            return "absent"
        return "silent" if self.total else "missing"

    @property
    def share(self) -> float:
        """As a percentage."""
        return 100 * self.documents / self.total if self.total else 0

    def measured(self, measure: str) -> float:
        return self.share if measure == "share" else self.documents


def choice(name: str, value: str | None, known: tuple[str, ...]) -> str | None:
    if value and value not in known:
        raise UsageError(unknown(name, value, known))
    return value


def measure_of(given: str | None) -> str:
    return choice("measure", given, MEASURES) or MEASURES[0]


def _tally(counts: Sequence[Any]) -> Tally:
    """From the columns documents, the levels, present, absent and total."""
    documents, *levels, present, absent, total = counts
    return Tally(documents, present, absent, total, tuple(levels))


def _tallies(answer: Answer, key: str) -> dict[str, Tally]:
    at, first = answer.columns.index(key), answer.columns.index("documents")
    return {str(row[at]): _tally(row[first:]) for row in answer.rows}


class Regions:
    """At the new level, a region includes those that it replaced. The old level has the parts."""

    def __init__(self, explorer: Explorer, selection: Selection, level: str | None = None) -> None:
        if not (regions := explorer.regions):
            raise UsageError(f'the profile "{explorer.settings.name}" finds no region in documents')
        kept = set(selection.terms(REGION))
        self.chosen = [region for region in regions if f"<{region.iri}>" in kept]
        parts = (r for r in self.chosen if r.broader and not set(r.broader) & set(self.chosen))
        self.level = choice("level", level, LEVELS) or (
            "old" if any(map(_is_part, parts)) else "new"
        )
        self.has_levels = any(region.narrower for region in regions)
        self.sparql = explorer.queries.by_region(selection, max(r.depth for r in regions))
        self.answer = explorer.answer(self.sparql)
        found = _tallies(self.answer, "iri")
        is_shown = _is_part if self.level == "old" else lambda region: not region.broader
        self.tallies = {r: found.get(r.iri, Tally()) for r in filter(is_shown, regions)}


def _is_part(region: Entry) -> bool:
    """A region that was only renamed is the same at both levels, and keeps all its documents."""
    return len(region.narrower) < 2 and all(len(whole.narrower) > 1 for whole in region.broader)


def span(explorer: Explorer, selection: Selection) -> tuple[date, date] | None:
    """The part of the graph's period that the filters keep."""
    if not explorer.period:
        return None
    start, end = selection.period
    first, last = max(explorer.period[0], start), min(explorer.period[1], end or explorer.period[1])
    return (date.fromisoformat(first), date.fromisoformat(last)) if first <= last else None


class Periods:
    """By month, or by year if the period is long."""

    def __init__(self, explorer: Explorer, selection: Selection, step: str | None = None) -> None:
        self.span = span(explorer, selection)
        is_long = self.span and self.span[1].year - self.span[0].year >= _MOST_YEARS_BY_MONTH
        chosen = choice("step", step, STEPS) or ("year" if is_long else "month")
        self.step: Step = "year" if chosen == "year" else "month"
        self.sparql = explorer.queries.by_time(selection, self.step)
        self.answer = explorer.answer(self.sparql)
        self.tallies = _tallies(self.answer, self.step)


class Weeks:
    """By ISO year and week. SPARQL has no weeks, so the query counts by day."""

    def __init__(self, explorer: Explorer, selection: Selection) -> None:
        self.sparql = explorer.queries.by_time(selection, "date")
        daily = explorer.answer(self.sparql)
        days: dict[tuple[int, int], list[list[Any]]] = defaultdict(list)
        for day, *counts in daily.rows:
            days[date.fromisoformat(str(day)).isocalendar()[:2]].append(counts)
        rows = [(*week, *map(sum, zip(*counts, strict=True))) for week, counts in days.items()]
        self.answer = Answer(("year", "week", *daily.columns[1:]), list(rows))
        self.tallies = {(r[0], r[1]): _tally(r[2:]) for r in rows}

"""The pages that filters apply to, and the data behind each."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from typing import NamedTuple

from starlette.exceptions import HTTPException
from starlette.responses import Response

from kgx.errors import UsageError
from kgx.explore.charts import maps, months, times
from kgx.explore.charts.colours import Shades
from kgx.explore.concepts import Entry
from kgx.explore.families import FROM, REGION, TO
from kgx.explore.network import Network
from kgx.explore.states import Months
from kgx.explore.tallies import Periods, Regions, Weeks, choice, measure_of
from kgx.output.tables import Cell
from kgx.store.answer import Answer
from kgx.web import networks
from kgx.web.form import Form
from kgx.web.visit import PAGE, Visit

ROWS_A_PAGE = 50
_ORDERS = ("newest", "oldest")
_BY_ROLE = "by-"

Values = dict[str, object]


class Data(NamedTuple):
    sparql: str
    answer: Answer | None = None
    """None if it may be too large to ask for here."""


def names(visit: Visit) -> list[str]:
    """The views that the graph has something for. The first is its home page."""
    explorer = visit.explorer
    timed = ["timeline", "calendar"] * bool(explorer.period)
    mapped = ["map"] * bool(explorer.regions or explorer.mapped)
    return [*mapped, *["network"] * bool(explorer.networked), *timed, "observations"]


def show(visit: Visit, name: str | None) -> Response:
    offered = names(visit)
    if (name := name or offered[0]) not in offered:
        raise HTTPException(404)
    if name == "network":
        networks.aim(visit)
    form = Form(visit)
    shared: Values = {"view": name, "views": offered, "form": form}
    try:
        subject = visit.subject
    except UsageError:
        return visit.page("faults", 200, faults=form.faults(), **shared)
    with ThreadPoolExecutor() as pool:  # One query alone leaves a core idle much of the time.
        summary = pool.submit(
            visit.explorer.answer, visit.explorer.queries.summary(subject.selection)
        )
        shared |= _VIEWS[name](visit) | {"subject": subject, "summary": summary.result()[0]}
    template = "months" if name == "map" and visit.explorer.mapped else name
    return visit.page(
        template, 200, levels=times.levels(subject), measure=_measure(visit), **shared
    )


def data(visit: Visit, name: str) -> Data:
    """Of a view, or of the counts by a role."""
    if name == "network":
        networks.aim(visit)
    explorer, selection, _ = visit.subject
    counts: Regions | Periods | Weeks | Months | Network
    if name == "observations":
        return Data(explorer.queries.observations(selection, _is_newest_first(visit)))
    if (role := name.removeprefix(_BY_ROLE)) != name and role in selection.family.axes:
        sparql = explorer.queries.by_concept(selection, role)
        return Data(sparql, explorer.answer(sparql))
    if name not in names(visit):
        raise HTTPException(404)
    if name == "map" and explorer.mapped:
        counts = Months(explorer, selection)
    elif name == "map":
        counts = Regions(explorer, selection, visit.option("level"))
    elif name == "network":
        counts = Network(explorer, selection, networks.top_of(visit))
    elif name == "timeline":
        counts = Periods(explorer, selection, visit.option("step"))
    else:
        counts = Weeks(explorer, selection)
    return Data(counts.sparql, counts.answer)


def _measure(visit: Visit) -> str:
    return measure_of(visit.option("measure"))


def _is_newest_first(visit: Visit) -> bool:
    return choice("order", visit.option("order"), _ORDERS) != "oldest"


def _monthly(visit: Visit) -> Values:
    explorer, selection, _ = visit.subject
    states, link = Months(explorer, selection), _between(visit)
    by_role = {role: _counts(visit, role) for role in selection.family.axes}
    return {
        "chart": months.drawn(visit.subject, states, link),
        "states": states,
        "by_role": by_role,
    }


def _map(visit: Visit) -> Values:
    if visit.explorer.mapped:
        return _monthly(visit)
    subject, measure = visit.subject, _measure(visit)
    explorer, selection, _ = subject
    with ThreadPoolExecutor() as pool:
        counts = {role: pool.submit(_counts, visit, role) for role in selection.family.roles[:2]}
        regions = Regions(explorer, selection, visit.option("level"))

    def link(region: Entry) -> str:
        return visit.link(None, {REGION: region.label}, level=regions.level)

    ranked = sorted(regions.tallies.items(), key=lambda r: (-r[1].measured(measure), -r[1].total))
    return {
        "regions": regions,
        "ranked": [(region, tally, link(region)) for region, tally in ranked],
        "shades": Shades(subject, regions.tallies.values(), measure),
        "chart": maps.drawn(subject, regions, measure, link) if explorer.atlas.outlines else None,
        "by_role": {role: found.result() for role, found in counts.items()},
        **(_observations(visit) if regions.chosen else {}),
    }


def _counts(visit: Visit, role: str) -> list[tuple[Entry, list[Cell], str]]:
    """Each concept of a role, with its documents in all and by level, and a link that keeps it."""
    explorer, selection, _ = visit.subject
    facets = {facet.type: facet.name for facet in selection.family.facets if facet.role == role}
    found = []
    for _, iri, *counts in explorer.answer(explorer.queries.by_concept(selection, role)).rows[:60]:
        entry = explorer.concepts.by_iri[str(iri)]
        link = visit.link(None, dict.fromkeys(facets.values()) | {facets[entry.type]: entry.label})
        found.append((entry, counts, link))
    return found


def _between(visit: Visit) -> times.Link:
    """To the observations of a period, within the one that is chosen."""
    start, end = visit.subject.selection.period
    others = visit.link("/observations", dict.fromkeys([FROM, TO]))

    def link(first: str, last: str) -> str:
        last = end if end and end[: len(last)] <= last else last
        return f"{others}{'&' if '?' in others else '?'}{FROM}={max(first, start)}&{TO}={last}"

    return link


def _timeline(visit: Visit) -> Values:
    periods = Periods(visit.explorer, visit.subject.selection, visit.option("step"))
    chart = times.histogram(visit.subject, periods, _measure(visit), link := _between(visit))
    found = [
        (name, tally, link(name, name))
        for name, tally in periods.tallies.items()
        if tally.documents
    ]
    return {"chart": chart, "step": periods.step, "found": found}


def _calendar(visit: Visit) -> Values:
    weeks = Weeks(visit.explorer, visit.subject.selection)
    chart = times.seasons(visit.subject, weeks, _measure(visit), link := _between(visit))
    found = [
        (visit.say("short-week", year=year, week=week), tally, link(*times.days_of(year, week)))
        for (year, week), tally in weeks.tallies.items()
        if tally.documents
    ]
    return {"chart": chart, "found": found}


def _network(visit: Visit) -> Values:
    network = Network(visit.explorer, visit.subject.selection, networks.top_of(visit))
    return networks.shown(visit, visit.subject, network)


def page_of(visit: Visit) -> tuple[int, range]:
    """The number of the page that is asked for, and its rows."""
    written = visit.option(PAGE) or "1"
    if not (written.isdecimal() and len(written) < 9 and (page := int(written))):
        raise HTTPException(404)
    return page, range((page - 1) * ROWS_A_PAGE, page * ROWS_A_PAGE)


def _observations(visit: Visit) -> Values:
    page, rows = page_of(visit)
    explorer, selection, _ = visit.subject
    newest_first, queries = _is_newest_first(visit), explorer.queries
    iris = [
        str(iri) for (iri,) in explorer.answer(queries.page(selection, newest_first, rows)).rows
    ]
    answer = explorer.answer(queries.of_reports(iris, selection.family, newest_first))
    groups = groupby(answer, lambda row: str(row["report"]).rpartition("/")[0])
    shown = range(rows.start, rows.start + len(answer))
    return {"documents": [list(group) for _, group in groups], "page": page, "shown": shown}


_VIEWS: dict[str, Callable[[Visit], Values]] = {
    "map": _map,
    "network": _network,
    "timeline": _timeline,
    "calendar": _calendar,
    "observations": _observations,
}

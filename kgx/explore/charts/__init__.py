"""Each chart is one Vega-Lite definition, for files, notebooks and the explorer alike."""

from collections.abc import Callable, Mapping
from inspect import signature

from kgx.errors import UsageError, unknown
from kgx.explore.charts import maps, months, pairs, ties, times, venn
from kgx.explore.charts.chart import Chart, Subject
from kgx.explore.explorer import Explorer
from kgx.explore.families import RELATION
from kgx.store.filters import Values

KINDS: dict[str, Callable[..., Chart]] = {
    "timeline": times.timeline,
    "calendar": times.calendar,
    "parallel": pairs.parallel,
    "proportions": pairs.proportions,
    "venn": venn.venn,
    "map": maps.choropleth,
    "network": ties.network,
}
_OF_EVENTS: dict[str, Callable[..., Chart]] = {"map": months.monthly}


def draw(
    kind: str,
    explorer: Explorer,
    language: str,
    options: Mapping[str, object],
    filters: Mapping[str, Values],
) -> Chart:
    if kind not in KINDS:
        raise UsageError(unknown("chart", kind, KINDS))
    kinds = KINDS | _OF_EVENTS if explorer.mapped else KINDS
    given = {name: value for name, value in options.items() if value is not None}
    for name in given.keys() - signature(kinds[kind]).parameters:
        takers = [other for other, make in kinds.items() if name in signature(make).parameters]
        use = f"it is for {', '.join(takers)}" if takers else "leave it out"
        raise UsageError(f"--{name} does not apply to {kind}; {use}")
    if kind in ("timeline", "calendar") and not explorer.period:
        raise UsageError(f"no document of {explorer.folder} has a date; draw another chart")
    selection = explorer.select(filters)
    if kind == "network" and explorer.networked and not selection.family.ends:
        selection = explorer.select(
            {**filters, RELATION: filters.get(RELATION) or explorer.networked.name}
        )
    subject = Subject(explorer, selection, explorer.wording(language))
    return kinds[kind](subject, **given)

"""The names that are set side by side. Each stands for its narrower concepts too."""

from collections.abc import Mapping

from kgx.errors import UsageError
from kgx.explore.concepts import Entry
from kgx.explore.explorer import Explorer
from kgx.explore.selection import Selection

Series = Mapping[str, list[str]]
"""Each name, with the RDF terms of its concepts."""


def two_roles(selection: Selection) -> tuple[str, str]:
    """The first two, with those that have filters before the others."""
    roles = selection.family.axes
    if len(roles) < 2:
        raise UsageError(f"{selection.family.name} does not relate two concepts; give --relation")
    chosen = sorted(roles, key=lambda role: not selection.groups(role))[:2]
    first, second = (role for role in roles if role in chosen)
    return first, second


def series(
    explorer: Explorer,
    selection: Selection,
    role: str,
    most: int,
    rest: str | None = None,
    opened: bool = False,
) -> Series:
    """The names given for a role, or else the most reported, of which none includes another.

    One name alone is `opened` into its narrower ones. `rest` names all the other concepts.
    """
    given = selection.groups(role)
    if given and not (opened and len(given) == 1):
        return given
    rows = explorer.answer(explorer.queries.by_concept(selection, role)).rows
    reported = [explorer.concepts.by_iri[str(iri)] for _, iri, *_ in rows]
    chosen: list[Entry] = []
    for entry in reported:
        overlaps = any(entry in other.lineage() or other in entry.lineage() for other in chosen)
        if len(chosen) < most and not overlaps and entry.label not in given:
            chosen.append(entry)
    if not chosen:
        return given
    found = {e.label: [f"<{r.iri}>" for r in reported if e in r.lineage()] for e in chosen}
    others = [f"<{r.iri}>" for r in reported if set(chosen).isdisjoint(r.lineage())]
    return found | ({rest: others} if rest is not None and others else {})

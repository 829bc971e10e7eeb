"""The form of filters, as an address fills it, with what is wrong in it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from kgx.errors import UsageError
from kgx.explore.families import FROM, RELATION, STATUS, TEXT, TO, Family
from kgx.store.filters import EVERY_VALUE
from kgx.web.visit import Visit


class Fault(NamedTuple):
    message: str
    remedies: dict[str, str]
    """Words for a link, and its address."""


class Form:
    def __init__(self, visit: Visit) -> None:
        self._visit, explorer = visit, visit.explorer
        self.family, self.relations = explorer.families[0], explorer.families[0].relations
        with suppress(UsageError):
            self.family, self.relations = explorer.family(visit.filters)
        self.kinds = explorer.kinds(self.family)

    def values(self, name: str) -> list[str]:
        return self._visit.given.get(name, [])

    def is_checked(self, name: str, value: str) -> bool:
        given = [other.lower() for other in self.values(name)]
        default = self.family.statuses if name == STATUS else ()
        return value in (given or default) or EVERY_VALUE in given

    def link_to(self, family: Family, view: str) -> str:
        """With the filters that mean the same there."""
        kinds = self._visit.explorer.kinds(family)
        dropped = (
            n for n in self._visit.filters if n == STATUS or kinds.get(n) != self.kinds.get(n)
        )
        path = "/observations" if view == "network" and not family.ends else None
        return self._visit.link(path, dict.fromkeys(dropped), relation=family.name)

    def faults(self) -> list[Fault]:
        """For filters that were refused: those that are wrong alone, or else their mix."""
        visit = self._visit
        filters = [(name, value) for name, values in visit.filters.items() for value in values]
        found = [fault for pair in filters[:20] for fault in self._faults_of(*pair)]
        key = "bad-period" if self.values(FROM) and self.values(TO) else "bad-mix"
        return found or [Fault(visit.say(key), {visit.say("reset"): visit.fresh(visit.path)})]

    def _faults_of(self, name: str, value: str) -> Iterator[Fault]:
        visit, say, kind = self._visit, self._visit.say, self.kinds.get(name)
        with suppress(UsageError):
            visit.explorer.select({RELATION: self.family.name} | {name: value})
            return
        key = {FROM: "bad-date", TO: "bad-date", TEXT: "bad-text"}.get(name, "bad-name")
        near = visit.explorer.concepts.complete(kind, value)[:5] if kind else []
        remedies = {entry.label: visit.without(name, value, entry.label) for entry, _ in near}
        remedies[say("remove", value=value)] = visit.without(name, value)
        key = key if kind or name == RELATION else "bad-filter"
        yield Fault(say(key, name=say(name), value=value), remedies)

"""Turn an outline into relations. A method is one module, listed in `METHODS`."""

from collections.abc import Callable, Collection, Iterable, Mapping

from kgx.model import Relation
from kgx.profile import Profile, RelationType
from kgx.relate import cooccurrence, learned, structure
from kgx.relate.attributes import relate as relate_chains
from kgx.relate.events import relate as relate_events
from kgx.structure import Outline

Method = Callable[[Outline, Mapping[str, RelationType], Profile], Iterable[Relation]]

METHODS: dict[str, Method] = {
    "structure": structure.relate,
    **dict.fromkeys(("unit", "window", "marker"), cooccurrence.relate),
    **dict.fromkeys(("chain", "attribute"), relate_chains),
    "model": learned.relate,
    "event": relate_events,
}


def relate(outline: Outline, profile: Profile, only: Collection[str] = METHODS) -> list[Relation]:
    """Run each method once, for all the relation types that name it. `only` lists the methods."""
    relations: list[Relation] = []
    kinds = {name: kind for name, kind in profile.settings.relations.items() if kind.method in only}
    for method in dict.fromkeys(METHODS.values()):
        if types := {name: kind for name, kind in kinds.items() if METHODS[kind.method] is method}:
            relations += method(outline, types, profile)
    return relations

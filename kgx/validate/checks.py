"""Run the checks on a graph folder."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from kgx.errors import GraphError, UsageError, unknown
from kgx.files import DEFAULT_GRAPH
from kgx.profile import Profile
from kgx.rdf.shapes import shapes
from kgx.store.folder import State, open_triples, read_state
from kgx.store.graph import Graph
from kgx.validate import owl, shacl, skos
from kgx.validate.outcome import Outcome
from kgx.validate.parts import split

CHECKS = ("shacl", "skos", "owl")


def validate(
    graph: str | Path = DEFAULT_GRAPH,
    *,
    checks: str | Iterable[str] = CHECKS,
    profile: str | Path | Profile | None = None,
    jobs: int = 1,
    progress: bool = False,
) -> list[Outcome]:
    """The outcome of each check. The graph is sound if none has the status "failed"."""
    names = dict.fromkeys([checks] if isinstance(checks, str) else checks)
    for name in names:
        if name not in CHECKS:
            raise UsageError(unknown("check", name, CHECKS))
    folder = Path(graph)
    state = _state(folder, profile)
    store = open_triples(folder, state)
    parts = cache(lambda: split(store, state.base))
    runs = {
        "shacl": lambda: shacl.check(folder, state, parts(), jobs, progress),
        "skos": lambda: skos.check(store),
        "owl": lambda: owl.check(store, state.settings, parts()),
    }
    try:
        return [runs[name]() for name in names]
    except (OSError, RuntimeError) as error:
        raise GraphError(f"{folder}: the check broke off ({error}); run it again") from None


def graph_shapes(
    graph: str | Path = DEFAULT_GRAPH, *, profile: str | Path | Profile | None = None
) -> str:
    """The SHACL shapes that the graph must meet, as Turtle."""
    return shapes(_state(Path(graph), profile).settings)


def _state(folder: Path, profile: str | Path | Profile | None) -> State:
    Graph(folder, profile)  # Refuses a missing or damaged graph, and another profile.
    state = read_state(folder)
    assert state
    return state

"""A graph that `kgx load` has put in a triple store."""

from pathlib import Path

from kgx.files import DEFAULT_GRAPH
from kgx.profile import AnyProfile
from kgx.rdf.terms import DEFAULT_BASE, Terms
from kgx.remote.endpoint import Endpoint
from kgx.store.answer import Answer
from kgx.store.asking import Askable, whose_questions
from kgx.store.folder import read_state


class RemoteGraph(Askable):
    """A named graph at a SPARQL endpoint.

    `named_graph` and `profile` default to the base and profile of the folder `graph`, if it exists.
    """

    def __init__(
        self,
        endpoint: str,
        named_graph: str | None = None,
        *,
        graph: str | Path = DEFAULT_GRAPH,
        profile: AnyProfile | None = None,
        timeout: float | None = None,
    ) -> None:
        if named_graph is None:
            named_graph = last.base if (last := read_state(Path(graph))) else DEFAULT_BASE
        self.named_graph = named_graph
        self._endpoint = Endpoint(endpoint, named_graph, timeout)
        super().__init__(*whose_questions(graph, profile))
        # A server answers for a graph that it lacks with no rows, which would read as "never seen".
        settings = self._manifest.settings
        classes = " UNION ".join(f"{{ {Terms.of_class(name)} ?p ?o }}" for name in settings.types)
        if not self._ask(f"ASK {{ {classes} }}"):
            raise self._endpoint.server.error(
                f'no graph <{named_graph}> of the profile "{settings.name}"; '
                "run kgx load, or check --named-graph and --profile"
            )

    def _ask(self, sparql: str) -> Answer:
        found = self._endpoint.query(sparql, self._prefixes)
        return Answer.from_verdict(found) if isinstance(found, bool) else Answer.from_terms(*found)

"""Turn documents into an RDF knowledge graph. See docs/api.md."""

from importlib import import_module
from typing import TYPE_CHECKING

from kgx.errors import GraphError, InputError, KgxError, ProfileError, RemoteError, UsageError
from kgx.version import __version__

if TYPE_CHECKING:
    from kgx.api import (
        build,
        compare,
        export_ontology,
        extract,
        extract_text,
        extract_to,
        identify,
        learner,
        load_model,
        ontology,
        plot,
        question,
        questions,
        remove,
        score_model,
    )
    from kgx.batch.inputs import find_inputs
    from kgx.output.records import record
    from kgx.profile import Profile
    from kgx.store.graph import Graph
    from kgx.store.published import RemoteGraph
    from kgx.web.server import serve

__all__ = [
    "Graph",
    "GraphError",
    "InputError",
    "KgxError",
    "Profile",
    "ProfileError",
    "RemoteError",
    "RemoteGraph",
    "UsageError",
    "__version__",
    "build",
    "compare",
    "export_ontology",
    "extract",
    "extract_text",
    "extract_to",
    "find_inputs",
    "identify",
    "learner",
    "load_model",
    "ontology",
    "plot",
    "question",
    "questions",
    "record",
    "remove",
    "score_model",
    "serve",
]

_MODULES = {
    "Graph": "kgx.store.graph",
    "Profile": "kgx.profile",
    "RemoteGraph": "kgx.store.published",
    "find_inputs": "kgx.batch.inputs",
    "record": "kgx.output.records",
    "serve": "kgx.web.server",
}


def __getattr__(name: str) -> object:
    """Import on first use, so that `kgx --help` starts at once."""
    if name not in __all__:
        raise AttributeError(f"module 'kgx' has no attribute {name!r}")
    return getattr(import_module(_MODULES.get(name, "kgx.api")), name)


def __dir__() -> list[str]:
    return __all__

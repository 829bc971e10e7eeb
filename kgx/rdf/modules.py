"""Let SPARQL that was written for a shipped ontology module run in a profile's own namespace."""

import re

from pyoxigraph import parse

from kgx.rdf.terms import HOME
from kgx.resources import shipped

_PREFERRED_PREFIX = "http://purl.org/vocab/vann/preferredNamespacePrefix"
_DECLARATION = re.compile(rf"((?i:PREFIX)\s+[\w.-]*:\s*<){re.escape(HOME)}([a-z0-9-]+)(?=[#/])")


def preferred_prefixes(module: str) -> list[str]:
    """What the shipped module of that name calls itself, if there is one."""
    triples = parse(path=shipped("ontology") / f"{module}.ttl") if _is_module(module) else ()
    return [str(t.object).strip('"') for t in triples if t.predicate.value == _PREFERRED_PREFIX]


def rebound(sparql: str, namespace: str) -> str:
    """The query, with `namespace` for a shipped module's in each PREFIX."""
    return _DECLARATION.sub(lambda m: m[1] + namespace if _is_module(m[2]) else m[0], sparql)


def _is_module(name: str) -> bool:
    return name != "kgx" and name in {path.stem for path in shipped("ontology").glob("*.ttl")}
